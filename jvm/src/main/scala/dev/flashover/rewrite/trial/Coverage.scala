package dev.flashover.rewrite.trial

import scala.collection.mutable
import scala.jdk.CollectionConverters._

import org.apache.xbean.asm9.{ClassWriter, Opcodes}
import org.apache.xbean.asm9.tree._

import dev.flashover.rewrite.ReachedCode

/** Loads a UDF's own classes with a counter at each line, and on both sides of each test. */
private final class Coverage(parent: ClassLoader, code: ReachedCode) extends ClassLoader(parent) {
  private val Setup = Set("<clinit>", "<init>", "$deserializeLambda$")
  private val Counted = Counters.getClass.getName.stripSuffix("$").replace('.', '/')

  private val lines = mutable.Buffer.empty[(String, Int)]

  /** A place, and the counters before its jump and after it. */
  private val tests = mutable.Buffer.empty[(String, Int, Int)]

  Counters.counts.clear()
  code.classNames.foreach(name => loadClass(name.replace('/', '.')))

  def report: java.util.Map[String, Any] = {
    val count = Counters.counts
    val ways = tests.toVector.map { case (place, before, after) =>
      place -> Seq(count(after), count(before) - count(after)).count(_ > 0)
    }
    val unrun = lines.map(_._1).distinct.diff(lines.filter(line => count(line._2) > 0).map(_._1))
    Map[String, Any](
      "branches" -> 2 * ways.size,
      "reached" -> ways.map(_._2).sum,
      "one_way" -> ways.filter(_._2 == 1).map(_._1).distinct.asJava,
      "never_run" -> unrun.asJava
    ).asJava
  }

  override def loadClass(name: String, resolve: Boolean): Class[_] = synchronized {
    val path = name.replace('.', '/')
    Option[Class[_]](findLoadedClass(name)).getOrElse {
      if (!code.isOwn(path)) super.loadClass(name, resolve)
      else {
        val (node, writer) = (code.read(path, 0), new ClassWriter(ClassWriter.COMPUTE_MAXS))
        node.methods.asScala.filter(isCounted(path, _)).foreach(addCounters(node.sourceFile, _))
        node.accept(writer)
        val bytes = writer.toByteArray
        defineClass(name, bytes, 0, bytes.length)
      }
    }
  }

  private def isCounted(owner: String, method: MethodNode): Boolean =
    code.reaches(owner, method) && !Setup(method.name) && (method.access & Opcodes.ACC_BRIDGE) == 0

  /** Nothing jumps into or out of a counter, so the method's frames still hold. */
  private def addCounters(file: String, method: MethodNode): Unit = {
    var (place, isNewLine) = (method.name, false)
    for (step <- method.instructions.toArray) step match {
      case line: LineNumberNode =>
        place = s"$file:${line.line}"
        isNewLine = true
      case _ if step.getOpcode < 0 || step.getOpcode == Opcodes.NEW => // a frame may name its label
      case _ =>
        def counter(insert: (AbstractInsnNode, InsnList) => Unit): Int = {
          val (number, call) = (Counters.add(), new InsnList)
          call.add(new LdcInsnNode(Int.box(number)))
          call.add(new MethodInsnNode(Opcodes.INVOKESTATIC, Counted, "count", "(I)V", false))
          insert(step, call)
          number
        }
        def before() = counter(method.instructions.insertBefore(_, _: InsnList))
        if (isNewLine) lines += place -> before()
        isNewLine = false
        if (step.isInstanceOf[JumpInsnNode] && step.getOpcode != Opcodes.GOTO) {
          tests += ((place, before(), counter(method.instructions.insert(_, _: InsnList))))
        }
    }
  }
}

object Counters {
  private[trial] val counts = mutable.ArrayBuffer.empty[Long]

  private[trial] def add(): Int = (counts += 0).size - 1

  def count(number: Int): Unit = counts(number) += 1
}
