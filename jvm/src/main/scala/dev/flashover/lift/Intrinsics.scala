package dev.flashover.lift

/** The methods that the JVM itself provides, and which only the compiler can answer. */
private[lift] final class Intrinsics(machine: Machine) {
  import machine.{heap, shapes}

  private val Routines = models.Routines.getClass.getName

  /** The result, which may be null, if the method is one of these. */
  def apply(method: Method, arguments: Seq[Value]): Option[Value] =
    if (!method.isLibrary) None
    else
      Some((method.owner.getName, method.name, arguments)).collect {
        case ("java.lang.Object" | "java.lang.Number" | "java.lang.Record", "<init>", _) => null
        case ("scala.runtime.Statics", "releaseFence", _) => null
        case (Routines, "defer", _) => machine.defer()
        case (Routines, "isAmongConstants", Seq(_, text)) =>
          Value.truth(shapes.asRef(text).texts.nonEmpty)
        case (Routines, "callProtected", Seq(_, self, Const(name: String))) =>
          heap.split(heap.notNull(self))(_.cls) { (part, cls) =>
            machine.calls.virtual(Classes.of(cls).find(name, _.parameters.isEmpty).get, Seq(part))
          }
        case ("java.lang.Object", "getClass", Seq(self)) =>
          heap.split(self)(origin =>
            (origin.cls, origin.lambda.isEmpty && origin.apparent == origin.cls)) {
            case (_, (cls, isOwn)) =>
              if (isOwn) Const(cls)
              else Gap(s"it asks for the class of a ${Classes.nameOf(Library.realClass(cls))}")
          }
        case ("scala.runtime.ScalaRunTime$", "isArray", Seq(_, value, Known(_, 1))) =>
          heap.isAmong(value, shapes.asRef(value).origins.filter(_.cls.isArray))
        case ("java.lang.Object", "clone", Seq(self))
            if shapes.asRef(self).origins.forall(_.cls.isArray) =>
          heap.arrays.duplicate(self)
        case ("java.lang.Class", "isInstance", Seq(Const(cls: Class[_]), value)) =>
          heap.isInstance(value, cls)
        case ("java.lang.Class", "cast", Seq(Const(cls: Class[_]), value)) => heap.cast(value, cls)
        case ("java.lang.System", "arraycopy", Seq(source, start, target, at, count)) =>
          heap.arrays.copy(source, start, target, at, count)
          null
        case ("java.lang.reflect.Array", "newArray", Seq(item, count)) =>
          heap.split(heap.notNull(item))(identity) {
            case (Const(cls: Class[_]), _) if cls != classOf[Unit] => heap.arrays.make(cls, count)
            case _ => machine.defer()
          }
        case ("java.lang.reflect.Array", "getLength", Seq(array)) =>
          heap.split(heap.notNull(array))(_.cls.isArray) { (part, isArray) =>
            if (isArray) heap.arrays.length(part) else machine.defer()
          }
        case (_, "valueOf", Seq(value))
            if Value.Boxes.get(method.owner).exists(method.parameters == Seq(_)) =>
          heap.box(value, method.parameters.head)
        case (_, name, _) if Library.isOpaqueException(method.owner) && !method.isStatic =>
          if (name == "<init>") null
          else if (name == "fillInStackTrace") arguments.head
          else if (name == "printStackTrace") Gap(s"it calls $method, which does I/O")
          else machine.defer()
      }
}
