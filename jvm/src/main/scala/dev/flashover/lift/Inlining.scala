package dev.flashover.lift

import scala.util.control.NonFatal

import org.apache.xbean.asm9.Opcodes

import dev.flashover.describe.Unsupported

/** Writes a method's bytecode in place of a call, unless it is already being written. */
private[lift] final class Inlining(machine: Machine) {
  import Inlining._

  def apply(method: Method, arguments: Seq[Value]): Value = {
    method.effect.foreach(effect => Gap(s"it $effect"))
    if (method.is(Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT) || Library.isUnsupported(method)) {
      Gap(s"it calls $method, which is not supported")
    }
    if (Library.isRare(method)) machine.defer()
    if (machine.frame.depth >= MostDepth) Gap(s"its calls nest more than $MostDepth deep")
    val within = machine.frame.chain.filter(_.method.contains(method)).toList
    val isInlinedAgain = within.size == 1 && Library.isEnteredTwice(method)
    if (!isInlinedAgain && recurs(method, arguments, within)) callAgain(method, arguments, within)
    else expand(method, arguments)
  }

  private def expand(method: Method, arguments: Seq[Value]): Value = {
    val caller = machine.frame
    val receiver = arguments.headOption.collect {
      case known @ Const(target) if target != null && Library.shapesCode(target) => known
    }
    val scope = caller.memo((method, receiver))(new Scope)
    val frame = new Frame(Some(method), arguments, scope, caller)
    try machine.held.across(new Flow(machine, frame).write())
    catch {
      case NonFatal(failure) if !failure.isInstanceOf[Unsupported] =>
        throw new Unsupported(s"Flashover failed to compile $method ($failure)")
    }
  }

  /** A method is inlined within itself for other objects, as when iterators wrap each other. */
  private def recurs(method: Method, arguments: Seq[Value], within: Seq[Frame]): Boolean = {
    def objects(values: Seq[Value]) = values.collect {
      case Ref(origins, _, _, _) => origins
      case Const(target) if target != null && !Value.isPlain(target.getClass) => Const(target)
    }
    def isStaged = arguments.exists {
      case Const(target) => target.isInstanceOf[models.Staged]
      case _ => false
    }
    val isOnOneConstant = method.fullName.startsWith("java.") && !method.isStatic &&
      arguments.head.isInstanceOf[Const] && within.forall(_.arguments.head == arguments.head)
    within.size >= (if (method.isLibrary && !isOnOneConstant) MostNested
                    else 2) && !isStaged || within.exists { outer =>
      outer.recursion.nonEmpty || objects(outer.arguments) == objects(arguments)
    }
  }

  /** In a library, what looks like recursion by way of others is seldom a path that rows take. */
  private def callAgain(method: Method, arguments: Seq[Value], within: Seq[Frame]): Value = {
    if (method.isLibrary && !machine.frame.method.contains(method)) Gap(s"$method is recursive")
    val first = within.find(_.recursion.nonEmpty).getOrElse(within.last)
    val recursion = first.recursion.getOrElse {
      first.scope.signature = Some(new Signature(arguments.size))
      machine.shapes.learned = true
      machine.defer()
    }
    recursion.callAgain(machine.frame.chain.takeWhile(_ ne first.caller).toList, arguments)
  }
}

private object Inlining {
  private val MostNested = 8

  /** Each call takes a few kilobytes of the compiling thread's stack. */
  private val MostDepth = 120
}
