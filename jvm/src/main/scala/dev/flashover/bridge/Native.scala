package dev.flashover.bridge

import java.io.FileNotFoundException
import java.nio.charset.StandardCharsets.UTF_8
import java.nio.file.{Files, StandardCopyOption}

/**
 * The functions of `src/api/flashover.h`, as `src/api/jni.c` wraps them. Text is UTF-8, and a
 * failure is a [[NativeException]]. Only this package calls them.
 */
private[bridge] final class Native {
  @native def configure(name: Array[Byte], value: Array[Byte]): Unit
  @native def probe(device: Array[Byte]): Array[Byte]
  @native def warmUp(device: Array[Byte], tasks: Int): Unit
  @native def measure(device: Array[Byte]): Array[Byte]
  @native def dropStored(number: Long): Unit
  @native def serveStored(
      device: Array[Byte],
      host: Array[Byte],
      secret: Array[Byte],
      timeoutSeconds: Int): Array[Byte]
  @native def closeStore(): Unit
  @native def withdrawBatches(owner: Long): Unit
  @native def exportBatch(ticket: Array[Byte], address: Long): Unit
  @native def releaseArray(address: Long): Unit
  @native def offerArray(address: Long, bits: Int, rows: Long, owner: Long): Array[Byte]
  @native def trim(): Array[Byte]
  @native def check(description: Array[Byte]): Unit
  @native def show(description: Array[Byte]): Array[Byte]
  @native def prepare(device: Array[Byte], description: Array[Byte]): Unit
  @native def uncompiledSize(device: Array[Byte], description: Array[Byte]): Int

  @native def openTask(device: Array[Byte]): Long
  @native def closeTask(task: Long): Unit
  @native def open(task: Long, description: Array[Byte]): Long
  @native def close(operator: Long): Unit

  /**
   * Fills `outcome` with the event, count, tag, address and size, and then the metrics.
   * Returns a warning, or null.
   */
  @native def step(operator: Long, outcome: Array[Long]): Array[Byte]
  @native def takeReasons(operator: Long): Array[Byte]
  @native def giveBatch(operator: Long, from: Long): Unit

  /** Returns the address at which to write the bytes. */
  @native def giveBytes(operator: Long, size: Long, count: Long): Long
  @native def giveEnd(operator: Long): Unit
}

private[bridge] object Native {
  def encode(text: String): Array[Byte] = text.getBytes(UTF_8)
  def decode(text: Array[Byte]): String = if (text == null) "" else new String(text, UTF_8)

  /** Loads a private copy of the library, since a file can belong to only one class loader. */
  def load(): Native = {
    val system = System.getProperty("os.name").toLowerCase(java.util.Locale.ROOT)
    val machine = System.getProperty("os.arch").replace("amd64", "x86_64")
    val source = classOf[Native].getResourceAsStream(
      s"/dev/flashover/$system-$machine/libflashover.so"
    )
    if (source == null) {
      throw new FileNotFoundException(s"the jar holds no library for $system on $machine")
    }
    val copy = Files.createTempDirectory("flashover").resolve("libflashover.so")
    try {
      Files.copy(source, copy, StandardCopyOption.REPLACE_EXISTING)
      System.load(copy.toAbsolutePath.toString)
      new Native
    } finally {
      source.close()
      Files.deleteIfExists(copy)
      Files.delete(copy.getParent)
    }
  }
}

/** A failure in the C library. `status` is an `fo_status`. */
final class NativeException(val status: Int, message: Array[Byte])
    extends RuntimeException(Native.decode(message))

object NativeException {
  // The values of fo_status that the JVM tells apart.
  final val Unsupported = 1
  final val Corrupt = 2
  final val Io = 4
}
