package dev.flashover.rewrite

import org.apache.spark.sql.types._
import org.apache.spark.unsafe.Platform
import org.codehaus.janino.SimpleCompiler
import org.sparkproject.guava.cache.CacheBuilder

import dev.flashover.bridge.Library
import dev.flashover.describe.Unsupported
import dev.flashover.udf.{ArrowFunction, Column, ColumnarFunction}

/** A rewrite in Java. Spark's own Janino compiles it, so only its source has to be kept and sent. */
private object JavaRewrite {
  private val MaxRemembered = 500

  private val classes =
    CacheBuilder.newBuilder().maximumSize(MaxRemembered).build[String, Class[_]]()

  def body(rewrite: Rewrite): Body = instance(rewrite.source) match {
    case function: ColumnarFunction =>
      Formula(Formulas.resolve(rewrite, rewrite.source, rewrite.result) { (_, arguments) =>
        function.evaluate(arguments.map(new Column(_)).toArray).expression
      })
    case _: ArrowFunction => Columnar(new JavaColumns(rewrite))
    case _ => throw new Unsupported("Rewrite is neither a ColumnarFunction nor an ArrowFunction")
  }

  def instance(source: String): Any = {
    val compiled = Option[Class[_]](classes.getIfPresent(source)).getOrElse {
      val compiler = new SimpleCompiler
      compiler.setParentClassLoader(Thread.currentThread.getContextClassLoader)
      compiler.cook(source)
      compiler.getClassLoader.loadClass("Rewrite")
    }
    classes.put(source, compiled)
    compiled.getConstructor().newInstance()
  }
}

/** Calls an [[ArrowFunction]]. Each task has a copy of this, and so a function of its own. */
private final class JavaColumns(rewrite: Rewrite) extends ColumnarHost {
  private val ArrayBytes = 128L // an ArrowDeviceArray
  private val ReleaseAt = 64L

  @transient private lazy val function =
    JavaRewrite.instance(rewrite.source).asInstanceOf[ArrowFunction]
  @transient private lazy val owner = Library.ownerUntilTaskEnds()

  private def bits: Int = rewrite.result match {
    case _: StringType | BinaryType => 0
    case BooleanType => 1
    case fixed => 8 * fixed.defaultSize
  }

  override def answer(ticket: Array[Byte], rows: Long, isOnCard: Boolean): Array[Byte] = {
    val arguments = Platform.allocateMemory(3 * ArrayBytes)
    val (values, deferred) = (arguments + ArrayBytes, arguments + 2 * ArrayBytes)
    def offer(array: Long, width: Int) =
      if (Platform.getLong(null, array + ReleaseAt) == 0) None
      else Some(Library.offerArray(array, width, rows, owner))
    Platform.setMemory(arguments, 0.toByte, 3 * ArrayBytes)
    try {
      Library.exportBatch(ticket, arguments)
      function.evaluate(arguments, values, deferred)
      offer(values, bits).getOrElse(throw new Unsupported("it filled in no result")) ++
        offer(deferred, 1).getOrElse(Array.emptyByteArray)
    } finally {
      Seq(deferred, values, arguments).foreach(Library.releaseArray)
      Platform.freeMemory(arguments)
    }
  }
}
