package dev.flashover.lift.models

/** Hadoop's Text. */
final class HadoopText(first: String) {
  private var text: String = HadoopText.stored(first)

  def this() = this("")
  def this(other: org.apache.hadoop.io.Text) = this(other.toString)

  def set(changed: String): Unit = text = HadoopText.stored(changed)
  def set(other: org.apache.hadoop.io.Text): Unit = text = other.toString
  def clear(): Unit = text = ""
  def set(bytes: Array[Byte]): Unit = text = new String(bytes, "UTF-8")
  def getLength: Int = Routines.toUtf8(text).length
  def copyBytes(): Array[Byte] = Routines.toUtf8(text).clone()
  override def toString: String = text

  override def hashCode: Int = java.util.Arrays.hashCode(Routines.toUtf8(text))

  override def equals(other: Any): Boolean = other match {
    case same: org.apache.hadoop.io.Text => text.equals(same.toString)
    case _ => false
  }
}

private object HadoopText {

  /** Half of a surrogate pair does not survive. */
  def stored(text: String): String = new String(text.getBytes("UTF-8"), "UTF-8")
}
