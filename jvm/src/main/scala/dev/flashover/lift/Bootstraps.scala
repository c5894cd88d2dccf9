package dev.flashover.lift

import org.apache.xbean.asm9.Type
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode

import dev.flashover.lift.models.Generated

/** What the JVM generates for a record's own methods, and for a `switch` on types. */
private[lift] final class Bootstraps(machine: Machine) {
  import machine.{calls, heap}

  def ofRecord(record: Class[_], in: InvokeDynamicInsnNode, arguments: Seq[Value]): Value =
    machine.apart(in) {
      val (crossing, fields) = (new Crossing(machine), Classes.of(record).fields)
      def parts(of: Value, key: String) = crossing.apart(key) {
        val boxed = fields.map { field =>
          val value = heap.get(of, field)
          if (field.sort == 'L') value else heap.box(value, field.valueType)
        }
        crossing.arrayOf(classOf[Object], boxed)
      }
      val own = parts(arguments.head, "own")
      in.name match {
        case "hashCode" => calls.model(Generated, "hashOf", own)
        case "toString" =>
          val format = fields.map(_.name + "=%s").mkString(s"${record.getSimpleName}[", ", ", "]")
          calls.model(Generated, "printed", Const(format.intern()), own)
        case _ =>
          machine.branch(heap.isInstance(arguments(1), record)) {
            val theirs = parts(heap.notNull(heap.cast(arguments(1), record)), "theirs")
            calls.model(Generated, "areEqual", own, theirs)
          }(Value.truth(false))
      }
    }

  def typeSwitch(from: Class[_], in: InvokeDynamicInsnNode, arguments: Seq[Value]): Value = {
    val labels =
      machine.frame.memo(in)(Array.tabulate[AnyRef](in.bsmArgs.length)(in.bsmArgs(_) match {
        case cls: Type if cls.getSort >= Type.ARRAY => Classes.load(cls, from)
        case text: String => text
        case _ => Gap("it has a switch with a label that is not supported")
      }))
    calls.model(Generated, "caseOf", arguments(0), arguments(1), Const(labels))
  }
}
