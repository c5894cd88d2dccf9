package dev.flashover.lift

import java.io._
import java.nio.ByteBuffer
import java.security.MessageDigest
import java.util.{Collections, LinkedHashMap, Locale, TimeZone}

import scala.annotation.tailrec
import scala.collection.mutable
import scala.util.control.NonFatal

import dev.flashover.describe.Unsupported

/** Turns a function in the JVM into a unit of docs/neutral-form.md. */
private[flashover] object Lifter {
  private val MostRemembered = 64

  private final case class Lifted(unit: Either[String, String], stillHolds: () => Boolean)

  private final class Entry(callee: => Lifted) {
    private var last: Option[Lifted] = None

    def current: Lifted = synchronized {
      last = last.filter(_.stillHolds()).orElse(Some(callee))
      last.get
    }
  }

  private val remembered =
    Collections.synchronizedMap(new LinkedHashMap[Any, Entry](16, 0.75f, true) {
      override def removeEldestEntry(eldest: java.util.Map.Entry[Any, Entry]): Boolean =
        size > MostRemembered
    })

  /**
   * The unit for the function and what it reaches, as they are now. Throws [[Unsupported]].
   *
   * It works on the caller's thread, which may be inside the initializer of a class that it reads.
   */
  def lift(callee: Callee): String = {
    val copier = new Copier(callee.captured)
    val types = (callee.resultType +: callee.arguments.map(_.dataType)).toList
    val defaults =
      (TimeZone.getDefault.getID, Locale.getDefault, Locale.getDefault(Locale.Category.FORMAT))
    val entry = remembered.computeIfAbsent(
      (copier.key, callee.key, types, defaults),
      _ => new Entry(compile(callee, copier)))
    entry.current.unit.fold(reason => throw new Unsupported(reason), identity)
  }

  private def compile(callee: Callee, copier: Copier): Lifted = {
    val snapshot = new Snapshot
    val unit =
      try Right(settle(callee, callee.prepare(copier.copy()), new Shapes(snapshot)))
      catch {
        case refused: Unsupported => Left(refused.reason)
        case gap: Gap => Left(gap.reason)
        case failure @ (NonFatal(_) | _: LinkageError | _: StackOverflowError) =>
          Left(s"Flashover failed to compile it ($failure)")
      }
    Lifted(unit, snapshot.stillHolds)
  }

  private def settle(
      callee: Callee,
      write: (Crossing, Seq[Value]) => Value,
      shapes: Shapes): String = {
    val root = new Scope
    @tailrec def walk(): String = {
      shapes.startWalk()
      val machine = new Machine(shapes, root)
      var hasResult = false
      machine.step()
      machine.path {
        machine.code.mark(machine.where)
        shapes.twins.values.foreach(machine.heap.allocate)
        val crossing = new Crossing(machine)
        val arguments = callee.arguments.zipWithIndex.map { case (value, at) =>
          crossing.argument(at, value.dataType)
        }
        crossing.give(write(crossing, arguments), callee.resultType)
        hasResult = true
      }
      if (shapes.learned) walk()
      else {
        val noResult = machine.gap.getOrElse("only Spark can answer any of its rows")
        val refusal = machine.refusal.orElse(Option.unless(hasResult)(noResult))
        refusal.fold(machine.code.unit(new Image(shapes)))(reason => throw new Unsupported(reason))
      }
    }
    walk()
  }

  /** Copies objects as Spark does for a task, so that transient fields are as a task finds them. */
  private final class Copier(original: AnyRef) {
    private val classes = mutable.Map.empty[String, Class[_]]
    private val bytes = new ByteArrayOutputStream

    try {
      val out = new ObjectOutputStream(bytes) {
        override def annotateClass(cls: Class[_]): Unit = classes(cls.getName) = cls
      }
      out.writeObject(original)
      out.close()
    } catch {
      case failure @ (NonFatal(_) | _: StackOverflowError) =>
        throw new Unsupported(s"it cannot be serialized ($failure)")
    }
    if (bytes.size > Image.MostBytes) throw new Unsupported(Image.TooLarge)

    def key: Any = (
      ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(bytes.toByteArray)),
      classes.values.toSet)

    def copy(): AnyRef = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray)) {
      override def resolveClass(described: ObjectStreamClass): Class[_] = classes(described.getName)
    }.readObject()
  }
}
