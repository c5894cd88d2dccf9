package dev.flashover.shuffle

import java.nio.ByteBuffer

import scala.reflect.ClassTag

import org.apache.spark.SparkEnv
import org.apache.spark.network.util.JavaUtils

/** A map task's output in an executor's store. The rest of it, if any, is in Spark's files. */
private[flashover] final case class Output(
    executor: String,
    number: Long,
    bytes: Long,
    hasFiles: Boolean)

/** What an executor asks of the [[Directory]], with the type of the answer. */
private[flashover] sealed trait Request[T]

private[flashover] object Request {
  case object Secret extends Request[Array[Byte]]
  final case class Join(executor: String, address: Array[Byte]) extends Request[Unit]
  final case class AddressOf(executor: String) extends Request[Option[Array[Byte]]]
  final case class StopUsingUcx(why: String) extends Request[Unit]

  /** Whether a map task may store its output, and the outputs that its executor can drop. */
  final case class StartMap(executor: String) extends Request[(Boolean, Seq[Long])]
  final case class Add(shuffle: Int, map: Long, query: Option[Long], output: Output)
      extends Request[Unit]
  final case class Find(shuffle: Int, maps: Seq[Long], query: Option[Long])
      extends Request[Map[Long, Output]]

  /** Spark's RPC would look for our classes in a loader that lacks the jar. */
  def toBytes(message: Any): Array[Byte] =
    JavaUtils.bufferToArray(SparkEnv.get.closureSerializer.newInstance().serialize(message))

  def fromBytes[T](bytes: AnyRef): T = SparkEnv.get.closureSerializer
    .newInstance()
    .deserialize[Any](ByteBuffer.wrap(bytes.asInstanceOf[Array[Byte]]), getClass.getClassLoader)(
      ClassTag.Any)
    .asInstanceOf[T]
}
