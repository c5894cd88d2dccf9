package dev.flashover.lift

import java.lang.reflect.Modifier

import scala.collection.mutable

import org.apache.xbean.asm9.{Handle, Opcodes}
import org.apache.xbean.asm9.tree.{FieldInsnNode, InvokeDynamicInsnNode, MethodInsnNode}

/** Tells the methods that reach outside a function, and the fields that may change under it. */
private[lift] object Effects {

  /** By the start of `class.method`. */
  val Table: Seq[(String, Seq[String])] = Seq(
    "does I/O" -> Seq(
      "java.io.",
      "java.nio.file.",
      "java.nio.channels.",
      "java.net.Socket",
      "java.net.InetAddress",
      "java.net.URL.",
      "java.net.http.",
      "java.sql.DriverManager",
      "java.lang.Process",
      "java.lang.Throwable.printStackTrace",
      "java.util.logging.",
      "org.slf4j.",
      "org.apache.log4j.",
      "org.apache.logging.",
      "org.apache.hadoop.fs.",
      "org.apache.spark.SparkFiles",
      "scala.Console",
      "scala.Predef$.print",
      "scala.io.",
      "scala.sys.process."
    ),
    "uses reflection" -> Seq(
      "java.lang.reflect.Field",
      "java.lang.reflect.Method",
      "java.lang.reflect.Constructor",
      "java.lang.invoke.MethodHandle",
      "java.lang.Class.forName",
      "java.lang.Class.newInstance",
      "java.lang.Class.getDeclared",
      "java.lang.Class.getMethod",
      "java.lang.Class.getField",
      "java.lang.Class.getConstructor",
      "java.lang.ClassLoader",
      "scala.reflect.runtime."
    ),
    "is not deterministic" -> Seq(
      "java.util.Random",
      "java.util.UUID.randomUUID",
      "java.util.concurrent.ThreadLocalRandom",
      "java.lang.Math.random",
      "java.lang.System.currentTimeMillis",
      "java.lang.System.nanoTime",
      "java.security.SecureRandom",
      "java.time.Clock",
      "scala.util.Random"
    ),
    "uses mutable shared state" -> Seq(
      "java.lang.System.getProperty",
      "java.lang.System.setProperty",
      "java.lang.System.getenv",
      "java.lang.Runtime.",
      "java.lang.Thread.",
      "java.lang.ThreadLocal",
      "java.util.concurrent.atomic.",
      "java.util.concurrent.Concurrent",
      "org.apache.spark.TaskContext",
      "org.apache.spark.SparkEnv",
      "org.apache.spark.util.AccumulatorV2",
      "org.apache.spark.util.LongAccumulator",
      "org.apache.spark.util.DoubleAccumulator",
      "org.apache.spark.util.CollectionAccumulator"
    )
  )

  /** The libraries that an initializer may call, if the table does not say otherwise. */
  private val Harmless = Seq(
    "java.lang.",
    "java.util.",
    "java.math.",
    "java.text.",
    "java.time.",
    "java.nio.charset.",
    "scala.")

  /** The methods that give a field its one value. Hive calls `initialize` before any row. */
  private val Initializer = """<init>|<clinit>|initialize|delayedEndpoint\$.*|.*\$_setter_\$.*""".r

  /** Why a call of this method is never compiled. */
  def of(owner: Class[_], name: String): Option[String] = {
    val full = s"${owner.getName}.$name"
    val isException = classOf[Throwable].isAssignableFrom(owner) && name != "printStackTrace"
    val effect = Table.collectFirst {
      case (what, starts) if starts.exists(full.startsWith) => what
    }
    val readsClock = full.startsWith("java.time.") && name == "now"
    effect.filterNot(_ => isException).orElse(Option.when(readsClock)("is not deterministic")).map {
      what =>
        s"calls ${Classes.nameOf(owner)}.$name, which $what"
    }
  }

  /** Why the planner may not run a class's static initializer, which Spark might leave to tasks. */
  def ofInitializer(cls: Class[_]): Option[String] =
    if (Classes.isLibrary(cls)) None
    else Classes.of(cls).byName("<clinit>").flatMap(within).headOption

  /** The same for a method of the user's, with all that it calls. */
  def within(first: Method): Option[String] = {
    val seen = mutable.Set(first)
    def call(from: Method, ownerName: String, name: String, descriptor: String): Option[String] = {
      val owner = from.load(ownerName)
      of(owner, name).orElse {
        if (owner.isArray || Harmless.exists(owner.getName.startsWith)) None
        else {
          val members = Classes.of(owner)
          val run = members.resolve(name, descriptor) ++ members
            .byName("<clinit>")
            .filter(_ => owner != first.owner)
          if (Initializer.matches(name) && owner.isInterface) None
          else if (Classes.isLibrary(owner) || run.exists(
              _.is(Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT))) {
            Some(s"calls ${Classes.nameOf(owner)}.$name, which may have effects")
          } else run.iterator.filter(seen.add).flatMap(visit).nextOption()
        }
      }
    }
    def visit(method: Method): Option[String] = method.code.instructions.toArray.iterator
      .flatMap {
        case in: MethodInsnNode => call(method, in.owner, in.name, in.desc)
        case in: InvokeDynamicInsnNode =>
          in.bsmArgs
            .collect { case to: Handle if to.getTag > Opcodes.H_PUTSTATIC => to }
            .toSeq
            .flatMap { to =>
              call(method, to.getOwner, to.getName, to.getDesc)
            }
        case _ => None
      }
      .nextOption()
    visit(first)
  }

  /** Whether a field is final, or is private and assigned only by initializers. */
  def staysPut(field: Field): Boolean = {
    def assigns(method: Method) = method.code.instructions.toArray.exists {
      case in: FieldInsnNode
          if in.getOpcode == Opcodes.PUTFIELD || in.getOpcode == Opcodes.PUTSTATIC =>
        in.name == field.name && method.load(in.owner) == field.owner
      case _ => false
    }
    val isModule = field.name == "MODULE$" // Scala 2.12 does not make it final.
    isModule || Modifier.isFinal(field.access) || Modifier.isPrivate(field.access) &&
    !Classes.of(field.owner).nest.flatMap(Classes.of(_).methods).exists { method =>
      !Initializer.matches(method.name) && assigns(method)
    }
  }
}
