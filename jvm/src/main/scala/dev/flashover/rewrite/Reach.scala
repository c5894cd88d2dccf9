package dev.flashover.rewrite

import java.io.{ByteArrayOutputStream, ObjectOutputStream}
import java.lang.invoke.SerializedLambda

import scala.collection.mutable
import scala.jdk.CollectionConverters._
import scala.util.{Try, Using}

import org.apache.commons.codec.digest.DigestUtils
import org.apache.spark.sql.catalyst.expressions.{Expression, ScalaUDF}
import org.apache.xbean.asm9.{ClassReader, ClassWriter, Handle, Opcodes}
import org.apache.xbean.asm9.tree._
import org.sparkproject.guava.cache.CacheBuilder

/** A UDF in the JVM: the values that it has captured, and the code that it may run. */
private[rewrite] final class Reach(val code: ReachedCode, knownAs: String, captured: Array[Byte]) {
  def fingerprint: Fingerprint =
    Fingerprint(knownAs, Set("jvm-" + DigestUtils.sha256Hex(code.digest ++ captured)))
}

private object Reach {
  private val Platform = "(java|javax|jdk|sun|scala|org/apache/spark)/.*|\\[.*"
  private val MaxRemembered = 200

  private val walked =
    CacheBuilder.newBuilder().maximumSize(MaxRemembered).build[AnyRef, ReachedCode]()

  /** None if its classes cannot be read, as a shell's may not. */
  def of(udf: Expression): Option[Reach] = Try(udf match {
    case scala: ScalaUDF => ofFunction(scala.function)
    case hive =>
      def ask(target: AnyRef, name: String) = target.getClass.getMethod(name).invoke(target)
      val name = ask(ask(hive, "funcWrapper"), "functionClassName").toString
      val loader = Thread.currentThread.getContextClassLoader
      new Reach(walk(loader, Seq(name.replace('.', '/')), Nil), name, Array.emptyByteArray)
  }).toOption

  /** Spark's wrappers are left out, since they differ with how the function was registered. */
  private def ofFunction(wrapped: AnyRef): Reach = {
    val function = new Serialized(wrapped).users.head
    val serialized = new Serialized(function)
    val (lambdas, objects) = serialized.users.partition(_.isInstanceOf[SerializedLambda])
    val bodies = lambdas.collect { case one: SerializedLambda =>
      one.getImplMethodName + one.getImplMethodSignature
    }
    val loader =
      objects.headOption.fold(Thread.currentThread.getContextClassLoader)(_.getClass.getClassLoader)
    val code = walk(loader, serialized.users.map(classOf).distinct, bodies)
    new Reach(code, classOf(function).replace('/', '.'), serialized.bytes.toByteArray)
  }

  private def walk(loader: ClassLoader, roots: Seq[String], bodies: Seq[String]): ReachedCode =
    walked.get((loader, roots, bodies), () => new ReachedCode(loader, roots, bodies))

  private def classOf(value: AnyRef): String = value match {
    case lambda: SerializedLambda => lambda.getCapturingClass
    case _ => value.getClass.getName.replace('.', '/')
  }

  def isPlatform(name: String): Boolean = name.matches(Platform)

  private final class Serialized(root: AnyRef) {
    val bytes = new ByteArrayOutputStream
    private val met = mutable.Buffer.empty[AnyRef]

    Using.resource[ObjectOutputStream, Unit](new ObjectOutputStream(bytes) {
      enableReplaceObject(true)
      override def replaceObject(value: AnyRef): AnyRef = { met += value; value }
    })(_.writeObject(root))

    /** The objects of the user's classes, outermost first. */
    def users: Seq[AnyRef] = met.filterNot(value => isPlatform(classOf(value))).toVector
  }
}

/**
 * The methods that a call may reach within the jar of `roots.head`. Other jars are libraries, and
 * known only by the names that are called.
 *
 * @param bodies the names and descriptors of the lambdas' methods
 */
private final class ReachedCode(loader: ClassLoader, roots: Seq[String], bodies: Seq[String]) {
  private val Everywhere =
    Set("<clinit>", "toString", "equals", "hashCode", "readObject", "readResolve")
  private val Bare = Set("java/lang/Object", "java/io/Serializable", "scala/Serializable")

  private val jar = placeOf(roots.head).get
  private val classes = mutable.TreeMap.empty[String, ClassNode]
  private val called = mutable.Set(bodies: _*)
  private val reached = mutable.Set.empty[MethodNode]

  val constants: mutable.Set[Any] = mutable.LinkedHashSet.empty
  val libraryCalls: mutable.Set[String] = mutable.TreeSet.empty[String]

  roots.foreach(touch)
  Iterator.continually(pending).takeWhile(_.nonEmpty).foreach(_.foreach(visit))

  def isOwn(name: String): Boolean = !Reach.isPlatform(name) && placeOf(name).contains(jar)

  def classNames: Seq[String] = classes.keys.toVector

  def reaches(owner: String, method: MethodNode): Boolean =
    classes
      .get(owner)
      .exists(methodsOf(_).exists(own => own.name + own.desc == method.name + method.desc))

  def read(name: String, flags: Int): ClassNode = {
    val node = new ClassNode
    Using.resource(loader.getResourceAsStream(s"$name.class"))(
      new ClassReader(_).accept(node, flags))
    node
  }

  /** Without line numbers, so an edit elsewhere in a file need not change it. */
  val digest: Array[Byte] = DigestUtils.sha256(classes.values.toArray.flatMap { node =>
    val writer = new ClassWriter(0)
    writer.visit(Opcodes.V1_8, 0, node.name, null, node.superName, null)
    methodsOf(node).sortBy(method => method.name + method.desc).foreach(_.accept(writer))
    writer.toByteArray
  })

  private def methodsOf(node: ClassNode): Seq[MethodNode] =
    node.methods.asScala.filter(reached).toVector

  private def placeOf(name: String): Option[String] =
    Option(loader.getResource(s"$name.class"))
      .map(_.toString.split('/').dropRight(name.count(_ == '/') + 1).mkString("/"))

  private def parents(node: ClassNode): Seq[String] =
    node.superName +: node.interfaces.asScala.toVector

  /** Whether code that is not followed may call its methods. */
  private def isOpen(node: ClassNode): Boolean =
    parents(node).exists(parent => classes.get(parent).fold(!Bare(parent))(isOpen))

  private def touch(name: String): Unit = if (!classes.contains(name) && isOwn(name)) {
    classes(name) = read(name, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES)
    parents(classes(name)).foreach(touch)
  }

  private def pending: Seq[MethodNode] = classes.values.toVector.flatMap { node =>
    node.methods.asScala.filterNot(reached).filter { method =>
      val isVirtual = (method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) == 0
      called(method.name + method.desc) || Everywhere(method.name) || isVirtual && isOpen(node)
    }
  }

  private def visit(method: MethodNode): Unit = {
    reached += method
    method.instructions.asScala.foreach {
      case call: MethodInsnNode => use(call.owner, call.name, call.desc)
      case field: FieldInsnNode => touch(field.owner)
      case site: InvokeDynamicInsnNode =>
        site.bsmArgs.foreach {
          case body: Handle => use(body.getOwner, body.getName, body.getDesc)
          case constant => constants += constant
        }
      case constant: LdcInsnNode => constants += constant.cst
      case small: IntInsnNode => constants += small.operand
      case choice: LookupSwitchInsnNode => constants ++= choice.keys.asScala
      case choice: TableSwitchInsnNode => constants ++= Seq(choice.min, choice.max)
      case _ =>
    }
  }

  private def use(owner: String, name: String, descriptor: String): Unit = {
    touch(owner)
    if (classes.contains(owner)) called += name + descriptor
    else libraryCalls += s"${owner.replace('/', '.')}.$name"
  }
}
