package dev.flashover.lift

import java.util.{Collections, IdentityHashMap}

import scala.collection.mutable

import dev.flashover.describe.Unsupported

/** What the walks have learned of the values that a function may meet. It only grows. */
private[lift] final class Shapes(val snapshot: Snapshot) {

  /** Whether this walk has changed something that it, or an earlier one, relied on. */
  var learned = false

  var steps = 0

  /** For each reusable constant that is written, what a row has in its place. */
  val twins = mutable.LinkedHashMap.empty[Origin, Origin]

  private var walks = 0
  private var tags = 0
  private val plains = mutable.Map.empty[Class[_], Origin]
  private val pools = mutable.Map.empty[(Class[_], Boolean), Origin]
  private val constants = new IdentityHashMap[AnyRef, Origin]
  private val itemShapes = new IdentityHashMap[AnyRef, Option[Value]]
  private val relied = Collections.newSetFromMap(new IdentityHashMap[Cell, java.lang.Boolean])
  private val unread = mutable.Queue.empty[(Origin, Field, AnyRef)]
  private var isReading = false

  def startWalk(): Unit = {
    walks += 1
    learned = false
    relied.clear()
  }

  def newOrigin(
      cls: Class[_],
      kind: Origin.Kind,
      fields: Seq[Field] = Nil,
      lambda: Option[Lambda] = None): Origin = {
    tags += 1
    if (tags > 0xffff) throw new Unsupported("it is too large to compile")
    new Origin(tags, cls, kind, fields, lambda)
  }

  def plain(cls: Class[_]): Origin = plains.getOrElseUpdate(cls, newOrigin(cls, Origin.Plain))

  /** Gives a constant its tag, and from then on counts it among what that tag may stand for. */
  def originOf(target: AnyRef): Origin = Option(constants.get(target)).getOrElse {
    val cls = target.getClass
    if (constants.size > Image.MostBytes / 16) throw new Unsupported(Image.TooLarge)
    val isReusable = snapshot.isOwn(target) && Library.isReusable(target)
    val origin =
      if (Value.isPlain(cls)) plain(cls)
      else if (snapshot.closure(target).nonEmpty) {
        val lambda = snapshot.closure(target).get._1
        newOrigin(lambda.interfaces.head, Origin.Single, Nil, Some(lambda))
      } else if (isReusable || Library.shapesCode(target)) newOrigin(cls, Origin.Single)
      else pools.getOrElseUpdate((cls, isEmptyArray(target)), newOrigin(cls, Origin.Pool))
    constants.put(target, origin)
    origin.isReusable = isReusable
    if (origin.isShared) {
      origin.members += target
      learned |= origin.members.size == 2
      unread ++= origin.cells.keys.map((origin, _, target))
      readConstants()
    }
    origin
  }

  def twinOf(target: AnyRef): Option[Origin] = Option(constants.get(target)).flatMap(twins.get)

  /** A reference, as what it may be. */
  def asRef(value: Value): Ref = value match {
    case ref: Ref => ref
    case Const(null) => Ref(Set.empty, nullable = true, 0, Some(Set.empty))
    case Const(text: String) => originOf(text).ref(0).copy(texts = Some(Set(text)))
    case Const(target) => originOf(target).ref(0)
    case _ => Gap("its bytecode has a form that is not supported")
  }

  def join(a: Value, b: Value): Value =
    if (a == b) a.in(0)
    else if (a.sort != 'L') Num(a.sort, 0)
    else {
      val (first, second) = (asRef(a), asRef(b))
      val texts =
        first.texts.flatMap(x => second.texts.map(x | _)).filter(_.size <= Shapes.MostTexts)
      Ref(first.origins | second.origins, first.nullable || second.nullable, 0, texts)
    }

  /** The cell's shape, on which the code that is being written then depends. */
  def read(cell: Cell): Option[Value] = {
    relied.add(cell)
    cell.shape
  }

  def widen(cell: Cell, value: Value): Unit = {
    val joined = cell.shape.fold(value.in(0))(join(_, value.in(0)))
    // Joining constants reads their fields, which may have widened this very cell.
    val wider = cell.shape.fold(joined)(join(_, joined))
    val isNews = !cell.shape.contains(wider) && relied.contains(cell)
    learned |= isNews
    cell.shape = Some((cell.shape, wider) match {
      case (Some(before: Ref), now: Ref) if isNews && before.texts != now.texts =>
        cell.growths += walks
        if (cell.growths.size > Shapes.MostGrowths) now.copy(texts = None) else now
      case _ => wider
    })
  }

  /** The shape of a field, or of the items, among all of an origin's objects. */
  def content(origin: Origin, field: Field): Option[Value] = {
    val isNew = !origin.cells.contains(field)
    val cell = origin.cell(field)
    if (isNew && origin.isShared) {
      unread ++= origin.members.map((origin, field, _))
      readConstants()
    }
    cell.problem.foreach(Gap(_))
    read(cell)
  }

  /** The shape of one constant array's items. */
  def itemsOf(array: Array[AnyRef]): Option[Value] = Option(itemShapes.get(array)).getOrElse {
    val shape = array.indices.map(snapshot.item(array, _)).reduceOption(join)
    itemShapes.put(array, shape)
    shape
  }

  /** Whether compiled code reads a constant array's items. */
  def isIndexed(array: Array[AnyRef]): Boolean =
    itemShapes.containsKey(array) || originOf(array).cells.nonEmpty

  def isEmptyArray(target: AnyRef): Boolean =
    target.getClass.isArray && java.lang.reflect.Array.getLength(target) == 0

  /** Without recursion, as a constant may be a long chain. */
  private def readConstants(): Unit = if (!isReading) {
    isReading = true
    while (unread.nonEmpty) {
      val (origin, field, target) = unread.dequeue()
      val cell = origin.cell(field)
      try {
        val shape = target match {
          case array: Array[AnyRef] => itemsOf(array)
          case _ => Some(snapshot.field(target, field))
        }
        shape.foreach(widen(cell, _))
      } catch {
        case gap: Gap =>
          learned |= cell.problem.isEmpty
          cell.problem = Some(gap.reason)
      }
    }
    isReading = false
  }
}

private object Shapes {
  val MostTexts = 32

  /** A loop that appends to a constant would add a string on each walk. */
  private val MostGrowths = 2
}
