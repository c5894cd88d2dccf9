package dev.flashover.lift

import scala.collection.mutable

import org.apache.xbean.asm9.Type

/**
 * Objects: making them, their fields, and tests of their classes.
 *
 * Where no earlier object from the same place can still be in use, its fields are registers and a
 * reference to it is only a tag. That covers most closures, options, tuples and iterators. Other
 * objects live in the row's scratch memory.
 */
private[lift] final class Heap(machine: Machine) {
  import machine.{code, held, regOf, shapes}

  val arrays = new ArrayAccess(machine)

  private val homes = mutable.Map.empty[Cell, Int]
  private val newest = mutable.Map.empty[Origin, Int]

  /** A new object, none of whose fields has been assigned. `finish` must follow. */
  def allocate(origin: Origin): Ref = {
    val mayRepeat = newest.contains(origin) || machine.frame.chain.exists(_.isInLoop)
    val hasIdentity = origin.lambda.isEmpty || origin.fields.nonEmpty
    def mayNest = machine.frame.chain.exists(_.recursion.nonEmpty)
    if (origin.isInRegisters && hasIdentity && (mayNest || mayRepeat && isInUse(origin))) {
      origin.hasMany = true
      shapes.learned = true
    }
    machine.unassigned ++= origin.fields.map(origin -> _)
    origin.cells.values.foreach(held.forget)
    val made =
      if (origin.isInRegisters) {
        for ((field, cell) <- origin.cells if cell.mayBeUnassigned)
          assign(cell, Value.zero(field.sort))
        origin.ref(0)
      } else {
        val size = origin.fields.lastOption.fold(0)(_.end)
        tagged(origin, code.call("new", 'L', code.int(1), code.int(size)))
      }
    newest(origin) = made.reg
    made
  }

  /** From here on, nothing is known of which of these fields have been assigned. */
  def finish(fields: Iterable[(Origin, Field)]): Unit = {
    for ((origin, field) <- fields) mayBeUnassigned(origin, field)
    machine.unassigned --= fields
  }

  def tagged(origin: Origin, reg: Int): Ref = origin.ref(code.compute("tag", 'L', origin.tag, reg))

  /** `subject` is not null. */
  def get(subject: Value, field: Field): Value = subject match {
    case _ if Value.Boxes.contains(field.owner) => unbox(subject, field.sort)
    case _ if Value.isPlain(field.owner) => Gap(s"it uses $field, which is not supported")
    case Const(target) =>
      shapes
        .twinOf(target)
        .fold(machine.snapshot.field(target, field))(twin => get(twin.ref(0), field))
    case _ =>
      byStorage(subject, field) { (part, origins) =>
        for (origin <- origins if machine.unassigned.maybe(origin -> field))
          mayBeUnassigned(origin, field)
        if (origins.head.isReusable) get(part, field)
        else if (!origins.head.isInRegisters) load(part, origins, field)
        else {
          val cell = origins.head.cell(field)
          held.now.getOrElse(
            cell,
            machine.define(shapes.read(cell).getOrElse(machine.defer()))(
              code.add("move", _, home(cell, field.sort))))
        }
      }
  }

  def put(subject: Value, field: Field, value: Value): Unit =
    split(subject)(origin => Option.when(origin.isReusable)(origin)) { (part, reused) =>
      val own = reused.fold(writable(part, field.toString))(twinFor(_).ref(0))
      byStorage(own, field)(store(_, _, field, value))
    }

  /** The reference, if it is not to a constant, which all rows share. */
  def writable(subject: Value, what: String): Value = {
    val (shared, own) = shapes.asRef(subject).origins.partition(_.isShared)
    val (empty, others) = shared.partition(origin => shapes.isEmptyArray(origin.members.head))
    // A library's references often seem to take in a constant, such as Nil, that they never are.
    if (others.nonEmpty && (own.isEmpty || machine.frame.isUsers)) {
      machine.refuse(s"it writes $what, which is shared state")
    }
    if (own.isEmpty && empty.isEmpty) machine.defer()
    if (others.nonEmpty) code.run("require", test(subject, own | empty))
    if (own.isEmpty) subject else narrow(subject, own | empty)
  }

  def box(value: Value, primitive: Type): Value = value match {
    case Known(_, bits) =>
      machine.frame.memo(bits -> primitive)(Const(Value.boxed(bits, primitive)))
    case _ =>
      val word = value.sort match {
        case 'F' => machine.call("float_bits", 'I', value)
        case 'D' => machine.call("double_bits", 'J', value)
        case _ => value
      }
      tagged(shapes.plain(Value.boxOf(primitive)), code.call("box", 'L', word.reg))
  }

  def unbox(box: Value, sort: Char): Value = (box, sort) match {
    case (Const(target), _) => Value.unboxed(target)
    case (_, 'F') => machine.call("float_of", sort, machine.call("unbox", 'I', box))
    case (_, 'D') => machine.call("double_of", sort, machine.call("unbox", 'J', box))
    case _ => machine.call("unbox", sort, box)
  }

  /** The same reference, now known to be from one of these origins or, if `nullable`, null. */
  def narrow(value: Value, origins: Set[Origin], nullable: Boolean = false): Value = value match {
    case _: Const => value
    case _ if origins.isEmpty => Value.Null
    case _ if !nullable && origins.size == 1 && origins.head.members.size == 1 =>
      Const(origins.head.members.head)
    case _ =>
      val narrowed = shapes.asRef(value).copy(origins = origins, nullable = nullable)
      if (narrowed.isCertain) narrowed.in(0) else narrowed
  }

  /** A test of whether the reference is from one of these origins or, with `orNull`, null. */
  def test(value: Value, origins: Set[Origin], orNull: Boolean = false): Int = {
    val all = shapes.asRef(value)
    def tags(of: Set[Origin], withNull: Boolean) =
      of.toList.map(_.tag).sorted ++ Option.when(withNull && all.nullable)(0)
    def any(tags: List[Int]) = tags
      .map(tag => code.call("has_tag", 'Z', regOf(value), code.int(tag)))
      .reduceOption(code.compute("or", 'Z', _, _))
      .getOrElse(code.number(Known('Z', 0)))
    val (wanted, others) = (tags(origins, orNull), tags(all.origins -- origins, !orNull))
    if (wanted.size <= others.size) any(wanted) else code.compute("not", 'Z', any(others))
  }

  /** Writes a case for each group of the origins of a reference that is not null. */
  def split[K](value: Value)(group: Origin => K)(write: (Value, K) => Value): Value = {
    val origins = shapes.asRef(value).origins.toList.sortBy(_.tag)
    val groups = origins.groupBy(group).toList.sortBy { case (_, all) => (all.size, all.head.tag) }
    if (groups.isEmpty) machine.defer()
    machine.choose(groups)(one => test(value, one._2.toSet)) { case (key, all) =>
      write(narrow(value, all.toSet), key)
    }
  }

  def notNull(value: Value): Value = value match {
    case Const(null) => machine.raise(classOf[NullPointerException])
    case Ref(origins, true, reg, _) =>
      machine.callOrThrow(classOf[NullPointerException], code.ignored, "require_object", reg)
      narrow(value, origins)
    case _ => value
  }

  def instancesOf(value: Value, cls: Class[_]): Set[Origin] =
    shapes.asRef(value).origins.filter(_.isA(cls))

  def isInstance(value: Value, cls: Class[_]): Value = value match {
    case Const(target) if target != null && Library.realClass(target.getClass) == target.getClass =>
      Value.truth(cls.isInstance(target))
    case _ => isAmong(value, instancesOf(value, cls))
  }

  def isAmong(value: Value, origins: Set[Origin]): Value = {
    val all = shapes.asRef(value)
    if (origins.isEmpty || origins == all.origins && !all.nullable) Value.truth(origins.nonEmpty)
    else Num('I', code.compute("convert", 'I', test(value, origins)))
  }

  def cast(value: Value, cls: Class[_], thrown: Class[_] = classOf[ClassCastException]): Value =
    value match {
      case Const(target) if target == null || cls.isInstance(target) => value
      case _ =>
        val (all, fitting) = (shapes.asRef(value), instancesOf(value, cls))
        if (fitting.isEmpty && !all.nullable) machine.raise(thrown)
        if (fitting == all.origins) value
        else {
          machine.callOrThrow(thrown, code.ignored, "require", test(value, fitting, orNull = true))
          narrow(value, fitting, all.nullable)
        }
    }

  /** The row defers unless the reference is null, or of just this class and no stand-in for it. */
  def exactly(value: Value, cls: Class[_]): Value = {
    val all = shapes.asRef(value)
    val fitting = all.origins.filter(_.cls == cls)
    if (fitting.isEmpty && !all.nullable) {
      val found = Classes.nameOf(all.origins.head.apparent)
      Gap(s"it has a $found that cannot serve as a ${Classes.nameOf(cls)} here")
    }
    if (fitting != all.origins)
      code.run("require", test(value, fitting, orNull = true))
    narrow(value, fitting, all.nullable)
  }

  private def load(subject: Value, origins: Seq[Origin], field: Field): Value = {
    val shape = origins.flatMap(shapes.content(_, field)).reduceOption(shapes.join)
    machine.define(shape.getOrElse(machine.defer())) { reg =>
      origins.foreach(_.cell(field).isLoaded = true)
      code.add("call", reg, 0, s"load_${field.sort.toLower}", regOf(subject), position(field))
    }
  }

  private def store(subject: Value, origins: Seq[Origin], field: Field, value: Value): Value = {
    origins.foreach(origin => shapes.widen(origin.cell(field), value))
    val origin = origins.head
    if (origin.isInRegisters) {
      assign(origin.cell(field), value)
      held.put(origin.cell(field), value)
    } else code.run(s"store_${field.sort.toLower}", regOf(subject), position(field), regOf(value))
    val isNewest =
      origin.isInRegisters || origins.size == 1 && newest.get(origin).contains(subject.reg)
    if (isNewest) machine.unassigned --= Seq(origin -> field)
    null
  }

  /** Each row writes a twin of a reusable constant, which the next walk allocates at its start. */
  private def twinFor(reused: Origin): Origin = {
    val twin = shapes.twins.getOrElseUpdate(
      reused,
      shapes.newOrigin(reused.cls, Origin.Made, Classes.of(reused.cls).fields))
    if (newest.contains(twin)) twin
    else {
      // One of Hive's converters always sets its Writable before anything else can see it.
      twin.carriesOver =
        !machine.frame.chain.flatMap(_.method).exists(by => by.isLibrary && by.name == "convert")
      shapes.learned = true
      machine.defer()
    }
  }

  /** One case for each origin in registers, and one for all that are in memory. */
  private def byStorage(subject: Value, field: Field)(write: (Value, Seq[Origin]) => Value): Value =
    split(subject) { origin =>
      val hasIt = origin.lambda.nonEmpty || field.owner.isAssignableFrom(origin.cls)
      (
        hasIt && origin.kind != Origin.Plain,
        Option.when(origin.isInRegisters || origin.isReusable)(origin))
    } { case (part, (hasIt, _)) =>
      if (!hasIt) Gap(s"it uses $field, which is not supported")
      def written = write(part, shapes.asRef(part).origins.toList.sortBy(_.tag))
      if (machine.frame.isUsers) machine.insisting(written) else written
    }

  private def position(field: Field): Int =
    code.int(field.offset / Image.widthOf(field.sort.toLower))

  private def home(cell: Cell, sort: Char): Int = homes.getOrElseUpdate(cell, code.register(sort))

  private def assign(cell: Cell, value: Value): Unit =
    if (shapes.read(cell).exists(!_.isCertain))
      code.add("move", home(cell, value.sort), regOf(value))

  private def mayBeUnassigned(origin: Origin, field: Field): Unit = {
    if (origin.carriesOver)
      machine.refuse(s"it may read an earlier row's ${Classes.nameOf(origin.apparent)}")
    val cell = origin.cell(field)
    shapes.learned |= !cell.mayBeUnassigned
    cell.mayBeUnassigned = true
    shapes.widen(cell, Value.zero(field.sort))
  }

  /** Whether any variable may lead to an object of this origin. */
  private def isInUse(wanted: Origin): Boolean = {
    val seen = mutable.Set.empty[Origin]
    def leadsThere(value: Value): Boolean = value match {
      case Ref(origins, _, _, _) =>
        origins.exists { origin =>
          origin == wanted || origin.kind == Origin.Made && seen.add(origin) &&
          origin.cells.exists { case (field, cell) =>
            field.sort == 'L' && !(origin.isInRegisters && machine.unassigned.surely(
              origin -> field)) &&
            shapes.read(cell).exists(leadsThere)
          }
        }
      case _ => false
    }
    machine.frame.chain.exists(frame =>
      frame.locals.exists(leadsThere) || frame.stack.exists(leadsThere))
  }
}
