package dev.flashover.lift.models

import java.util.{Arrays, UUID}

/** java.security.MessageDigest. It keeps the message, and `words` names the algorithm. */
final class Digest(words: Int) {
  private var message = new Array[Byte](0)
  private var size = 0

  def getDigestLength: Int = 4 * words
  def reset(): Unit = size = 0
  def update(one: Byte): Unit = update(Array.fill(1)(one))
  def update(bytes: Array[Byte]): Unit = update(bytes, 0, bytes.length)

  def update(bytes: Array[Byte], from: Int, count: Int): Unit = {
    Digests.checkRange(bytes, from, count)
    if (count > message.length - size) message = Arrays.copyOf(message, 2 * size + count)
    System.arraycopy(bytes, from, message, size, count)
    size += count
  }

  def digest(last: Array[Byte]): Array[Byte] = {
    update(last)
    digest()
  }

  def digest(): Array[Byte] = {
    val all = if (size == message.length) message else Arrays.copyOf(message, size)
    reset()
    Routines.digest(all, words)
  }
}

object Digests {
  def getInstance(algorithm: String): Digest = new Digest(Planned.digestWords(algorithm))

  private[models] def checkRange(bytes: Array[Byte], from: Int, count: Int): Unit =
    if ((bytes eq null) || from < 0 || count < 0 || from > bytes.length - count) Routines.defer()
}

/** java.util.zip.CRC32. */
final class Checksum {
  private var sum = 0

  def getValue: Long = sum & 0xffffffffL
  def reset(): Unit = sum = 0
  def update(one: Int): Unit = update(Array.fill(1)(one.toByte))
  def update(bytes: Array[Byte]): Unit = sum = Routines.crc32After(bytes, sum)

  def update(bytes: Array[Byte], from: Int, count: Int): Unit = {
    Digests.checkRange(bytes, from, count)
    update(Arrays.copyOfRange(bytes, from, from + count))
  }
}

/** java.util.UUID. */
object Uuids {
  def toString(self: UUID): String = {
    val digits = f"${self.getMostSignificantBits}%016x${self.getLeastSignificantBits}%016x"
    new TextBuilder(digits).insert(20, '-').insert(16, '-').insert(12, '-').insert(8, '-').toString
  }
}
