package dev.flashover.lift

import java.math.BigDecimal
import java.nio.{ByteBuffer, ByteOrder}
import java.util.IdentityHashMap

import scala.collection.mutable

import org.apache.xbean.asm9.Type

import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.describe.Unsupported

/** The constants that compiled code reaches, laid out as `src/runtime/jvm/objects.h` has them. */
private[lift] final class Image(shapes: Shapes) {
  import Image._

  private var bytes = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN)
  private var size = 0
  private val references = new IdentityHashMap[AnyRef, Reference]
  private val unwritten = mutable.Queue.empty[AnyRef]
  private val pointers = mutable.ArrayBuffer.empty[Int]

  def reference(target: AnyRef): Reference = Option(references.get(target)).getOrElse {
    val made = place(target, shapes.originOf(target))
    references.put(target, made)
    made
  }

  def description: String = {
    while (unwritten.nonEmpty) fill(unwritten.dequeue())
    list("constants", quote(bytes.array.take((size + 15) & ~15)), pointers)
  }

  private def place(target: AnyRef, origin: Origin): Reference = target match {
    case _ if Value.Boxes.contains(origin.cls) =>
      Reference(origin.tag, Value.unboxed(target).bits, 0, isPointer = false)
    case text: String =>
      val wide = if (text.forall(_ < 0x80)) 0 else 1
      val at = reserve(text.length.toLong << wide, alignment = 2)
      for (i <- text.indices) put(at + (i << wide), text(i).toLong, 1 << wide)
      Reference(origin.tag, at.toLong, text.length, wide)
    case number: BigDecimal =>
      if (number.precision > 38 || number.scale.abs > 300) {
        throw new Unsupported("it uses a BigDecimal of more than 38 digits")
      }
      val at = reserve(16)
      put(at, number.unscaledValue.longValue, 8)
      put(at + 8, number.unscaledValue.shiftRight(64).longValue, 8)
      Reference(origin.tag, at.toLong, number.scale)
    case array: Array[_] =>
      unwritten += target
      val at = reserve(array.length.toLong * widthOf(origin.cls.getComponentType))
      Reference(origin.tag, at.toLong, array.length)
    case _ =>
      unwritten += target
      Reference(
        origin.tag,
        reserve(stored(origin).map(_.end).maxOption.getOrElse(0).toLong).toLong,
        0)
  }

  private def stored(origin: Origin): Iterable[Field] = origin.cells.collect {
    case (field, cell) if cell.problem.isEmpty && cell.isLoaded => field
  }

  private def fill(target: AnyRef): Unit = {
    val at = reference(target).word.toInt
    target match {
      case array: Array[AnyRef] =>
        if (shapes.isIndexed(array)) {
          for (i <- array.indices) put(at + 16 * i, shapes.snapshot.item(array, i))
        }
      case array: Array[_] =>
        val width = widthOf(array.getClass.getComponentType)
        shapes.snapshot.watch(array)
        for (i <- array.indices) put(at + width * i, Value.unboxed(array(i)).bits, width)
      case _ =>
        for (field <- stored(shapes.originOf(target))) {
          put(at + field.offset, shapes.snapshot.field(target, field))
        }
    }
  }

  private def put(at: Int, value: Value): Unit = value match {
    case Known(_, bits) => put(at, bits, 8)
    case Const(target) if target != null =>
      val to = reference(target)
      put(at, to.word, 8)
      put(at + 8, to.size.toLong, 4)
      put(at + 12, to.extra.toLong, 2)
      put(at + 14, to.tag.toLong, 2)
      if (to.isPointer) pointers += at / 8
    case _ =>
  }

  private def put(at: Int, bits: Long, width: Int): Unit = width match {
    case 1 => bytes.put(at, bits.toByte)
    case 2 => bytes.putShort(at, bits.toShort)
    case 4 => bytes.putInt(at, bits.toInt)
    case _ => bytes.putLong(at, bits)
  }

  /** At least a byte, so that each has an address of its own. */
  private def reserve(wanted: Long, alignment: Int = 16): Int = {
    val at = (size + alignment - 1) & -alignment
    if (at + wanted > MostBytes) throw new Unsupported(TooLarge)
    size = at + wanted.toInt.max(1)
    if (size + 16 > bytes.capacity) {
      bytes = ByteBuffer.allocate(2 * size + 16).order(ByteOrder.LITTLE_ENDIAN).put(bytes.array)
    }
    at
  }
}

private[lift] object Image {
  val MostBytes: Int = 8 << 20
  val TooLarge = s"its constants take more than ${MostBytes >> 20} MB"

  final case class Reference(
      tag: Int,
      word: Long,
      size: Int,
      extra: Int = 0,
      isPointer: Boolean = true)

  /** The suffix of the routines that load and store an array's items. */
  def letterOf(item: Class[_]): Char =
    if (item == classOf[Boolean]) 'b'
    else if (item.isPrimitive) Type.getDescriptor(item).head.toLower
    else 'l'

  def widthOf(letter: Char): Int = letter match {
    case 'b' => 1
    case 'c' | 's' => 2
    case 'i' | 'f' => 4
    case 'j' | 'd' => 8
    case _ => 16
  }

  def widthOf(item: Class[_]): Int = widthOf(letterOf(item))
}
