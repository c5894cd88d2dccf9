package dev.flashover.lift

import org.apache.xbean.asm9.Type
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode

import dev.flashover.lift.models.Strings

/** `+` on strings, from Java 9 on. */
private[lift] final class Concatenation(machine: Machine) {
  import Concatenation._
  import machine.{calls, shapes}

  def apply(in: InvokeDynamicInsnNode, arguments: Seq[Value]): Value = {
    val texts = in.bsmArgs.iterator.map(_.toString)
    val recipe = texts.nextOption().getOrElse(Argument * arguments.size)
    val (types, positions) = (Type.getArgumentTypes(in.desc), arguments.indices.iterator)
    Piece.findAllIn(recipe).foldLeft[Value](Const("")) { (text, piece) =>
      val next = piece match {
        case Argument =>
          val at = positions.next()
          machine.holding(text)(machine.apart(at)(printed(arguments(at), types(at))))
        case Constant => Const(texts.next().intern())
        case _ => Const(piece.intern())
      }
      if (text == Const("")) next else calls.direct(method("concat", Text), Seq(text, next))
    }
  }

  private def printed(value: Value, described: Type): Value = {
    val parameter = described.getSort match {
      case Type.BYTE | Type.SHORT => Type.INT_TYPE
      case Type.ARRAY | Type.OBJECT => Type.getType(classOf[Object])
      case _ => described
    }
    val text = calls.direct(method("valueOf", parameter), Seq(value))
    if (shapes.asRef(text).nullable) calls.model(Strings, "orNullWord", text) else text
  }
}

private object Concatenation {

  /** In a recipe, these stand for the next of each. */
  private val Argument = 1.toChar.toString
  private val Constant = 2.toChar.toString

  private val Piece = s"[$Argument$Constant]|[^$Argument$Constant]+".r
  private val Text = Type.getType(classOf[String])

  private def method(name: String, parameter: Type): Method =
    Classes.of(classOf[String]).resolve(name, Type.getMethodDescriptor(Text, parameter)).get
}
