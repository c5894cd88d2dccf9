package dev.flashover.lift

import java.lang.invoke.LambdaMetafactory

import scala.util.control.NonFatal

import org.apache.xbean.asm9.{Handle, Type}
import org.apache.xbean.asm9.Opcodes._
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode

import dev.flashover.describe.Unsupported
import dev.flashover.lift.models.{Expression, Strings}

/** Calls. Each gives its result, or null if it has none. A receiver is the first argument. */
private[lift] final class Calls(machine: Machine) {
  import Calls._
  import machine.{code, heap, shapes, snapshot}

  private val intrinsics = new Intrinsics(machine)

  /** Writes a case for each method that the receiver, which is not null, may have. */
  def virtual(named: Method, arguments: Seq[Value]): Value = {
    def target(cls: Class[_]) =
      if (named.is(ACC_PRIVATE)) Some(named) else Library.resolve(cls, named)
    def run(receiver: Value, method: Option[Method]) =
      direct(
        method.getOrElse(Gap(s"it calls $named, which is not supported")),
        receiver +: arguments.tail)
    arguments.head match {
      case Const(known) if snapshot.closure(known).isEmpty =>
        run(arguments.head, target(known.getClass))
      case receiver =>
        heap.split(receiver) { origin =>
          val isCalled = origin.lambda.exists(isImplemented(origin, _, named))
          (
            Option.when(isCalled || origin.kind == Origin.Single)(origin),
            if (isCalled) None else Some(target(origin.cls)))
        } {
          case (part, (origin, None)) => callLambda(origin.get, part, named, arguments.tail)
          case (part, (_, Some(method))) => run(part, method)
        }
    }
  }

  /** Calls just this method, or what stands in for it. */
  def direct(method: Method, arguments: Seq[Value]): Value =
    forEachConstant(method, arguments)
      .orElse(fold(method, arguments))
      .orElse(intrinsics(method, arguments))
      .getOrElse {
        Library.modelOf(method) match {
          case Some((module, model)) =>
            val result = direct(model, Const(module) +: arguments)
            if (method.result == Type.VOID_TYPE) null else result
          case None if Library.isRoutine(method) => routine(method, arguments.tail)
          case None => inline(method, arguments)
        }
      }

  /** `new`, with this constructor. */
  def construct(constructor: Method, arguments: Seq[Value]): Value = {
    val cls = constructor.owner
    if (Library.isOpaqueException(cls))
      shapes.plain(cls).ref(code.number(Known('L', shapes.plain(cls).tag.toLong)))
    else if (Value.Boxes.get(cls).exists(constructor.parameters == Seq(_)))
      heap.box(arguments.head, Value.Boxes(cls))
    else
      Library.modelOf(constructor) match {
        case Some((module, model)) => direct(model, Const(module) +: arguments)
        case None =>
          val own = Library.constructorFor(constructor)
          val fields =
            Classes.of(own.owner).fields.filterNot(field => Library.isOpaqueException(field.owner))
          val origin =
            machine.frame.memo(own.owner)(shapes.newOrigin(own.owner, Origin.Made, fields))
          val made = heap.allocate(origin)
          holding(made)(direct(own, made +: arguments))
          heap.finish(machine.unassigned.maybe.filter(_._1 == origin))
          made
      }
  }

  /** Calls the method of that name of one of our own objects. */
  def model(module: AnyRef, name: String, arguments: Value*): Value =
    direct(Classes.of(module.getClass).byName(name).head, Const(module) +: arguments)

  def dynamic(from: Method, in: InvokeDynamicInsnNode, arguments: Seq[Value]): Value = {
    val types = Type.getArgumentTypes(in.desc).toList
    (in.bsm.getOwner, in.bsmArgs.toList) match {
      case (
            "java/lang/invoke/LambdaMetafactory",
            _ :: (to: Handle) :: (instantiated: Type) :: more) =>
        val origin = machine.frame.memo(in) {
          val owner = from.load(to.getOwner)
          Effects.of(owner, to.getName).foreach(effect => Gap(s"it $effect"))
          val target =
            Classes.of(owner).resolve(to.getName, to.getDesc).getOrElse(Gap(s"$to cannot be found"))
          val interfaces =
            from.load(Type.getReturnType(in.desc).getInternalName) +: markers(from, more)
          val fields = types.foldLeft(Vector.empty[Field]) { (earlier, captured) =>
            earlier :+ Field.after(
              earlier.lastOption.fold(0)(_.end),
              from.owner,
              "captured",
              captured,
              ACC_FINAL)
          }
          shapes.newOrigin(
            interfaces.head,
            Origin.Made,
            fields,
            Some(Lambda(in.name, interfaces, to.getTag, target, instantiated)))
        }
        val made = heap.allocate(origin)
        for ((field, value) <- origin.fields.zip(arguments)) heap.put(made, field, value)
        made
      case ("java/lang/invoke/StringConcatFactory", recipe) =>
        concatenate(recipe.map(_.toString), arguments.zip(types))
      case (other, _) => Gap(s"it uses ${other.replace('/', '.')}, which is not supported")
    }
  }

  /** Converts between boxes and primitives, and casts, as a method reference does. */
  def adapt(value: Value, from: Type, to: Type, loader: Class[_]): Value =
    (Value.sortOf(from), Value.sortOf(to)) match {
      case (_, 'V') => null
      case ('V', _) => snapshot.constant(scala.runtime.BoxedUnit.UNIT)
      case ('L', 'L') => heap.cast(value, Classes.load(to, loader))
      case (_, 'L') => heap.box(value, from)
      case ('L', sort) =>
        val box = Value.Boxes.keys.find(Type.getType(_) == from).getOrElse(Value.boxOf(to))
        val primitive =
          heap.unbox(heap.notNull(heap.cast(value, box)), Value.sortOf(Value.Boxes(box)))
        new Arithmetic(machine).convert(primitive, sort)
      case (_, sort) => new Arithmetic(machine).convert(value, sort)
    }

  private def holding[T](value: Value)(write: => T): T = {
    val frame = machine.frame
    frame.stack ::= value
    try write
    finally frame.stack = frame.stack.tail
  }

  private def isImplemented(origin: Origin, lambda: Lambda, named: Method): Boolean =
    lambda.name == named.name && lambda.instantiated.getArgumentTypes.length == named.parameters.size &&
      Classes.of(origin.cls).resolve(named.name, named.descriptor).forall(_.is(ACC_ABSTRACT))

  private def callLambda(
      origin: Origin,
      self: Value,
      named: Method,
      arguments: Seq[Value]): Value = {
    val Lambda(_, _, kind, target, instantiated) = origin.lambda.get
    val captured = self match {
      case Const(known) => snapshot.closure(known).get._2
      case _ => origin.fields.map(heap.get(self, _))
    }
    val hasReceiver = kind != H_INVOKESTATIC && kind != H_NEWINVOKESPECIAL
    val wanted = (Option.when(hasReceiver)(Type.getType(target.owner)) ++: target.parameters)
      .drop(captured.size)
    val passed = captured ++ arguments.indices.map { at =>
      val expected = instantiated.getArgumentTypes()(at)
      val loader =
        if (target.isLibrary) machine.frame.chain.find(_.isUsers).fold(target)(_.method.get).owner
        else target.owner
      adapt(
        adapt(arguments(at), named.parameters(at), expected, loader),
        expected,
        wanted(at),
        target.owner)
    }
    val result = kind match {
      case H_INVOKESTATIC => direct(target, passed)
      case H_NEWINVOKESPECIAL => construct(target, passed)
      case H_INVOKESPECIAL => direct(target, heap.notNull(passed.head) +: passed.tail)
      case _ => virtual(target, heap.notNull(passed.head) +: passed.tail)
    }
    val produced = if (kind == H_NEWINVOKESPECIAL) Type.getType(target.owner) else target.result
    adapt(result, produced, named.result, named.owner)
  }

  private def markers(from: Method, more: List[AnyRef]): Seq[Class[_]] = more match {
    case (flags: Integer) :: rest =>
      val named = rest.collect { case marker: Type if marker.getSort == Type.OBJECT => marker }
      val isSerializable = (flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0
      named.map(Classes.load(_, from.owner)) ++ Option.when(isSerializable)(
        classOf[java.io.Serializable])
    case _ => Nil
  }

  /** In a recipe, U+0001 stands for the next argument and U+0002 for the next constant. */
  private def concatenate(recipe: List[String], arguments: Seq[(Value, Type)]): Value = {
    val (values, constants) = (arguments.iterator.zipWithIndex, recipe.iterator.drop(1))
    val pieces = RecipePiece.findAllIn(recipe.headOption.getOrElse("\u0001" * arguments.size))
    pieces.foldLeft[Value](Const("")) { (text, piece) =>
      val next = piece match {
        case "\u0001" =>
          val ((value, described), index) = values.next()
          val parameter = described.getSort match {
            case Type.BYTE | Type.SHORT => "I"
            case Type.ARRAY | Type.OBJECT => "Ljava/lang/Object;"
            case _ => described.getDescriptor
          }
          val valueOf =
            Classes.of(classOf[String]).resolve("valueOf", s"($parameter)Ljava/lang/String;").get
          val printed = holding(text)(apart(index)(direct(valueOf, Seq(value))))
          if (shapes.asRef(printed).nullable) model(Strings, "orNullWord", printed) else printed
        case "\u0002" => Const(constants.next().intern())
        case _ => Const(piece.intern())
      }
      if (text == Const("")) next else direct(Concat, Seq(text, next))
    }
  }

  /** Writes calls that share nothing with the instruction's others of the same methods. */
  def apart[T](key: Any)(write: => T): T = {
    val outer = machine.frame
    machine.frame = new Frame(None, Nil, outer.memo(key)(new Scope), outer)
    try write
    finally machine.frame = outer
  }

  /** Where an argument must be a constant and is one of a few, writes a call for each. */
  private def forEachConstant(method: Method, arguments: Seq[Value]): Option[Value] = {
    def cases(value: Value): Option[(Value => Value) => Value] = Some(value).collect {
      case Ref(origins, nullable, _, _)
          if origins.forall(_.kind == Origin.Single) && !(nullable && Library.isPure(method)) =>
        write => heap.split(heap.notNull(value))(identity)((one, _) => write(one))
      case Ref(_, _, _, Some(texts)) if texts.nonEmpty && Library.staging(method).nonEmpty =>
        write => {
          val text = heap.exactly(heap.notNull(value), classOf[String])
          def isIt(one: String) =
            code.call("equal_strings", 'Z', text.reg, machine.regOf(Const(one)))
          machine.choose(texts.toList.sorted.map(_.intern()))(isIt)(one => write(Const(one)))
        }
    }
    def mayFold =
      Library.isPure(method) && arguments.forall(value => value.isCertain || cases(value).nonEmpty)
    if (arguments.forall(_.isCertain) || Library.staging(method).isEmpty && !Library.isRoutine(
        method) && !mayFold) None
    else {
      val found = arguments.indices.iterator.flatMap(at => cases(arguments(at)).map(at -> _))
      found.nextOption().map { case (at, each) =>
        each(one => direct(method, arguments.updated(at, one)))
      }
    }
  }

  private def fold(method: Method, arguments: Seq[Value]): Option[Value] = {
    val isConstant =
      arguments.forall(value => value.isInstanceOf[Known] || value.isInstanceOf[Const])
    lazy val objects = arguments.collect { case Const(target) if target != null => target }
    Library.staging(method) match {
      case Some(what) =>
        if (!isConstant) Gap(s"$what is not a constant")
        snapshot.evaluate(method, arguments) match {
          case Right(result) => Some(result)
          case Left(gap: Gap) => throw gap
          case Left(failure) => Gap(s"$what is not valid (${failure.getClass.getSimpleName})")
        }
      case None if isConstant && Library.isKept(method, objects) =>
        Library.lazyInitializer(method).filterNot(_.isLibrary).flatMap(Effects.within).foreach {
          why =>
            Gap(s"the lazy value $method $why")
        }
        Some(snapshot.evaluate(method, arguments).getOrElse(Gap(s"$method fails")))
      case None if isConstant && Library.isPure(method) && objects.forall(Library.isImmutable) =>
        snapshot.evaluate(method, arguments).toOption.filter {
          case Const(result) => result == null || Library.isImmutable(result)
          case _ => true
        }
      case None => None
    }
  }

  private def routine(method: Method, arguments: Seq[Value]): Value = {
    val operands = arguments.zip(method.parameters).map {
      case (Const(Expression(text, groups)), _) => code.pattern(text, groups)
      case (value, _) if value.sort != 'L' => machine.regOf(value)
      case (value, wanted) =>
        machine.regOf(heap.exactly(heap.notNull(value), Classes.load(wanted, method.owner)))
    }
    val sort = Value.sortOf(method.result)
    val result = code.register(sort)
    val name = Capital.replaceAllIn(method.name, letter => s"_${letter.matched.head.toLower}")
    method.thrown match {
      case Some(thrown) => machine.callOrThrow(thrown, result, name, operands: _*)
      case None => code.add("call", result +: 0 +: name +: operands: _*)
    }
    if (sort == 'L') heap.tagged(shapes.plain(Classes.load(method.result, method.owner)), result)
    else Num(sort, result)
  }

  private def inline(method: Method, arguments: Seq[Value]): Value = {
    method.effect.foreach(effect => Gap(s"it $effect"))
    if (method.is(ACC_NATIVE | ACC_ABSTRACT) || Library.isUnsupported(method)) {
      Gap(s"it calls $method, which is not supported")
    }
    if (Library.isRare(method)) machine.defer()
    recursiveCall(method, arguments).getOrElse(expand(method, arguments))
  }

  private def expand(method: Method, arguments: Seq[Value]): Value = {
    val caller = machine.frame
    val receiver = arguments.headOption.collect {
      case known @ Const(target) if target != null && Library.shapesCode(target) => known
    }
    val frame =
      new Frame(Some(method), arguments, caller.memo((method, receiver))(new Scope), caller)
    try new Flow(machine, frame).write()
    catch {
      case NonFatal(failure) if !failure.isInstanceOf[Unsupported] =>
        throw new Unsupported(s"Flashover failed to compile $method ($failure)")
    }
  }

  /**
   * A method is inlined within itself for other objects, as when iterators wrap each other. In a
   * library, what then still looks like recursion by way of others is seldom a path that rows take.
   */
  private def recursiveCall(method: Method, arguments: Seq[Value]): Option[Value] = {
    def objects(values: Seq[Value]) = values.collect {
      case Ref(origins, _, _, _) => origins
      case Const(target) if target != null && !Value.isPlain(target.getClass) => Const(target)
    }
    val within = machine.frame.chain.filter(_.method.contains(method)).toList
    val isStaged = arguments.exists {
      case Const(target) => target.isInstanceOf[models.Staged]
      case _ => false
    }
    val most = if (isStaged) MostDepth else if (method.isLibrary) MostNested else 2
    val repeats = within.size >= most || within.exists(outer =>
      outer.recursion.nonEmpty || objects(outer.arguments) == objects(arguments))
    if (machine.frame.depth >= MostDepth || repeats && method.isLibrary && !machine.frame.method
        .contains(method)) Gap(s"$method is recursive")
    Option.when(repeats) {
      val first = within.find(_.recursion.nonEmpty).getOrElse(within.last)
      if (first.recursion.isEmpty) {
        first.scope.signature = Some(new Signature(arguments.size))
        shapes.learned = true
        machine.defer()
      }
      first.recursion.get
        .callAgain(machine.frame.chain.takeWhile(_ ne first.caller).toList, arguments)
    }
  }
}

private object Calls {
  private val MostNested = 8
  private val MostDepth = 400
  private val Capital = "[A-Z]".r
  private val RecipePiece = "[\u0001\u0002]|[^\u0001\u0002]+".r
  private val Concat = Classes.of(classOf[String]).byName("concat").head
}
