package dev.flashover.lift

import org.apache.xbean.asm9.Opcodes._

/** The instructions on primitives. Those on constant integers are computed here. */
private[lift] final class Arithmetic(machine: Machine) {
  import machine.{code, regOf}

  private val Operations = Seq("add", "sub", "mul", "div", "rem")
  private val Bitwise = Seq("shl", "shr", "ushr", "and", "or", "xor")

  def binary(opcode: Int, a: Value, b: Value): Value = opcode match {
    case LCMP =>
      (a, b) match {
        case (Known(_, x), Known(_, y)) => Value.int(x.compareTo(y))
        case _ => machine.call("lcmp", 'I', a, b)
      }
    case FCMPL | DCMPL => machine.call("dcmpl", 'I', a, b)
    case FCMPG | DCMPG => machine.call("dcmpg", 'I', a, b)
    case _ =>
      val name =
        if (opcode < INEG) Operations((opcode - IADD) / 4) else Bitwise((opcode - ISHL) / 2)
      val isWhole = a.sort == 'I' || a.sort == 'J'
      if (isWhole && (name == "div" || name == "rem")) checkDivisor(b)
      (a, b) match {
        case (Known(sort, x), Known(_, y)) if isWhole => Known(sort, fold(name, sort == 'I', x, y))
        case _ => machine.call(prefix(a) + name, a.sort, a, b)
      }
  }

  def unary(opcode: Int, a: Value): Value = (opcode, a) match {
    case (INEG | LNEG, Known(sort, _)) => binary(ISUB, Known(sort, 0), a)
    case (INEG | LNEG | FNEG | DNEG, _) => machine.call(prefix(a) + "neg", a.sort, a)
    case (I2B, Known(_, x)) => Value.int(x.toByte.toInt)
    case (I2C, Known(_, x)) => Value.int(x.toChar.toInt)
    case (I2S, Known(_, x)) => Value.int(x.toShort.toInt)
    case (I2B | I2C | I2S, _) => machine.call(s"i2${"bcs" (opcode - I2B)}", 'I', a)
    case (F2I | D2I, _) => machine.call("d2i", 'I', a)
    case (F2L | D2L, _) => machine.call("d2l", 'J', a)
    case (L2I, _) => convert(a, 'I')
    case (I2L, _) => convert(a, 'J')
    case (I2F | L2F | D2F, _) => convert(a, 'F')
    case _ => convert(a, 'D')
  }

  /** Any but from a float to an integer. */
  def convert(a: Value, sort: Char): Value = (a, sort) match {
    case _ if a.sort == sort => a
    case (Known(_, x), 'I') => Value.int(x.toInt)
    case (Known(_, x), 'J') => Known(sort, x)
    case _ => Num(sort, code.compute("convert", sort, regOf(a)))
  }

  /** `relation` counts from IFEQ. */
  def compare(relation: Int, a: Value, b: Value): Condition = (a, b) match {
    case (Known(_, x), Known(_, y)) =>
      Condition.Certain(Seq(x == y, x < y, x > y)(relation / 2) ^ relation % 2 == 1)
    case _ =>
      val (first, second) = if (relation / 2 == 2) (b, a) else (a, b)
      val test =
        code.compute(if (relation < 2) "equal" else "less", 'Z', regOf(first), regOf(second))
      Condition.Tested(test, holds = relation % 2 == 0)
  }

  private def prefix(a: Value): String = if (a.sort == 'J') "l" else a.sort.toLower.toString

  private def checkDivisor(divisor: Value): Unit = divisor match {
    case Known(_, bits) => if (bits == 0) machine.raise(classOf[ArithmeticException])
    case _ =>
      val isNotZero = code.compute("convert", 'Z', divisor.reg)
      machine.callOrThrow(classOf[ArithmeticException], code.ignored, "require", isNotZero)
  }

  private def fold(name: String, isInt: Boolean, x: Long, y: Long): Long = {
    val distance = y.toInt & (if (isInt) 31 else 63)
    val result = name match {
      case "add" => x + y
      case "sub" => x - y
      case "mul" => x * y
      case "div" => x / y
      case "rem" => x % y
      case "shl" => x << distance
      case "shr" => x >> distance
      case "ushr" => (if (isInt) x & 0xffffffffL else x) >>> distance
      case "and" => x & y
      case "or" => x | y
      case _ => x ^ y
    }
    if (isInt) result.toInt.toLong else result
  }
}

private[lift] sealed trait Condition {
  def unary_! : Condition = this match {
    case Condition.Certain(truth) => Condition.Certain(!truth)
    case Condition.Tested(reg, holds) => Condition.Tested(reg, !holds)
  }
}

private[lift] object Condition {
  final case class Certain(truth: Boolean) extends Condition

  /** It is true if the register's test comes out as `holds`. */
  final case class Tested(reg: Int, holds: Boolean) extends Condition
}
