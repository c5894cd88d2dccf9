package dev.flashover.lift

import scala.collection.immutable.BitSet
import scala.collection.mutable
import scala.jdk.CollectionConverters._

import org.apache.xbean.asm9.Opcodes._
import org.apache.xbean.asm9.tree._

/** A run of instructions that is entered only at its start, and lies under one list of handlers. */
private[lift] final class Block(val start: Int, val end: Int) {
  var next: Seq[Block] = Nil

  /** The class that each catches, or null for all, in the order in which they are tried. */
  var handlers: Seq[(String, Block)] = Nil

  /** Its place in an order where only a loop's last jump leads backwards. */
  var rank: Int = -1

  /** The local variables that may be read before they are next assigned. */
  var live: BitSet = BitSet.empty

  /** At the head of a loop, the local variables that the loop assigns. */
  var carried: Option[BitSet] = None
  var isOnlyEntry = true
  var isInLoop = false
  var mayReturn = false

  def successors: Seq[Block] = next ++ handlers.map(_._2)
}

/** A method's instructions, and what can be told of their flow without running them. */
private[lift] final class Body(method: MethodNode) {
  val instructions: Array[AbstractInsnNode] = method.instructions.toArray.filter(_.getOpcode >= 0)
  val lines = new Array[Int](instructions.length)
  val localCount: Int = method.maxLocals

  private val positions = mutable.Map.empty[LabelNode, Int]
  locally {
    var (at, line) = (0, 0)
    method.instructions.forEach {
      case label: LabelNode => positions(label) = at
      case numbered: LineNumberNode => line = numbered.line
      case _ =>
        lines(at) = line
        at += 1
    }
  }

  private val byStart: Map[Int, Block] = {
    val guarded = method.tryCatchBlocks.asScala.flatMap(t => Seq(t.start, t.end, t.handler))
    val afterJumps = instructions.indices.filter(at => ends(at) || targets(at).nonEmpty).map(_ + 1)
    val labelled = (guarded ++ instructions.indices.flatMap(targets)).map(positions)
    val starts = (Seq(0, instructions.length) ++ labelled ++ afterJumps).distinct.sorted
    starts.zip(starts.tail).map { case (start, end) => start -> new Block(start, end) }.toMap
  }

  for (block <- byStart.values) {
    block.next =
      targets(block.end - 1).map(blockAt) ++ Option.unless(ends(block.end - 1))(after(block))
    block.handlers = method.tryCatchBlocks.asScala.toList.collect {
      case t if positions(t.start) <= block.start && block.start < positions(t.end) =>
        t.`type` -> blockAt(t.handler)
    }
  }

  /** Those that can be reached, by rank. That is their order in the source where it can be. */
  val blocks: Vector[Block] = {
    val seen = mutable.Set.empty[Block]
    var order = List.empty[Block]
    def visit(block: Block): Unit = if (seen.add(block)) {
      block.successors.sortBy(-_.start).foreach(visit)
      order ::= block
    }
    visit(byStart(0))
    for ((block, rank) <- order.zipWithIndex) block.rank = rank
    order.toVector
  }

  findLiveVariables()
  findLoops()

  def blockAt(label: LabelNode): Block = byStart(positions(label))
  def after(block: Block): Block = byStart(block.end)

  /** The class of a new exception that is all that can come of a block that never returns. */
  def onlyThrown(block: Block): Option[String] = {
    val onward = reach(Seq(block), Set.empty)(_.next)
    val thrown = onward.filter(_.next.isEmpty).map { last =>
      instructions.lift(last.end - 2).filter(_ => last.end - 2 >= last.start).collect {
        case call: MethodInsnNode if call.name == "<init>" => call.owner
      }
    }
    val isPlain =
      thrown.size == 1 && onward.forall(other => other.handlers.isEmpty && !other.isInLoop)
    if (isPlain) thrown.head else None
  }

  private def targets(at: Int): Seq[LabelNode] = instructions(at) match {
    case jump: JumpInsnNode => Seq(jump.label)
    case switch: TableSwitchInsnNode => switch.dflt +: switch.labels.asScala.toList
    case switch: LookupSwitchInsnNode => switch.dflt +: switch.labels.asScala.toList
    case _ => Nil
  }

  private def returns(at: Int): Boolean =
    instructions(at).getOpcode >= IRETURN && instructions(at).getOpcode <= RETURN

  private def ends(at: Int): Boolean = instructions(at).getOpcode match {
    case GOTO | ATHROW | TABLESWITCH | LOOKUPSWITCH | RET => true
    case _ => returns(at)
  }

  private def findLiveVariables(): Unit = {
    var learned = true
    while (learned) {
      learned = false
      for (block <- blocks.reverseIterator) {
        var live = block.next.foldLeft(BitSet.empty)(_ | _.live)
        for (at <- block.end - 1 to block.start by -1) instructions(at) match {
          case store: VarInsnNode if store.getOpcode >= ISTORE => live -= store.`var`
          case load: VarInsnNode => live += load.`var`
          case increment: IincInsnNode => live += increment.`var`
          case _ =>
        }
        live = block.handlers.foldLeft(live)(_ | _._2.live)
        val mayReturn = returns(block.end - 1) || block.successors.exists(_.mayReturn)
        learned |= live != block.live || mayReturn != block.mayReturn
        block.live = live
        block.mayReturn = mayReturn
      }
    }
  }

  private def findLoops(): Unit = {
    lazy val before =
      blocks
        .flatMap(from => from.successors.map(_ -> from))
        .groupMap(_._1)(_._2)
        .withDefaultValue(Nil)
    for (last <- blocks; head <- last.next if head.rank <= last.rank) {
      val loop = reach(Seq(last), Set(head))(before)
      val assigned = loop.flatMap(block => instructions.slice(block.start, block.end)).collect {
        case store: VarInsnNode if store.getOpcode >= ISTORE => store.`var`
        case increment: IincInsnNode => increment.`var`
      }
      loop.foreach(_.isInLoop = true)
      head.isOnlyEntry &&= loop.forall(_.rank >= head.rank)
      head.carried = Some(head.carried.getOrElse(BitSet.empty) ++ assigned)
    }
  }

  private def reach(from: Seq[Block], seen: Set[Block])(step: Block => Seq[Block]): Set[Block] =
    from.foldLeft(seen)((all, block) =>
      if (all(block)) all else reach(step(block), all + block)(step))
}
