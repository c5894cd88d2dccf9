package dev.flashover.audit

import java.io.InputStream
import java.lang.invoke.SerializedLambda
import java.util.jar.JarFile

import scala.jdk.CollectionConverters._
import scala.util.Using

import org.apache.xbean.asm9.{ClassReader, Handle, Opcodes, Type}
import org.apache.xbean.asm9.tree._

import dev.flashover.describe.Unsupported

/**
 * A function that a jar gives to `udf` or `register`.
 *
 * @param names those by which a plan may show it
 * @param make  gives it, and the JVM's type of its method; this initializes its class
 */
private final case class JarUdf(names: Seq[String], place: String, make: () => (AnyRef, Type))

/** Finds a jar's UDFs in its bytecode, so that none of the job runs. */
private final class JarUdfs(loader: ClassLoader) {
  private val Unnamed = "UDF"

  def in(path: String): Seq[JarUdf] = Using.resource(new JarFile(path)) { jar =>
    for {
      entry <- jar.entries.asScala.toList
      if entry.getName.matches("(?!org/apache/spark/|scala/|META-INF/).*[.]class")
      owner = Using.resource(jar.getInputStream(entry))(read)
      method <- owner.methods.asScala
      udf <- in(owner, method)
    } yield udf
  }

  private def read(bytes: InputStream): ClassNode = {
    val node = new ClassNode
    new ClassReader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES)
    node
  }

  /** Takes the last function that was made before each such call, and the string before that. */
  private def in(owner: ClassNode, method: MethodNode): Seq[JarUdf] = {
    val place = s"${owner.name.replace('/', '.')}.${method.name}"
    val untraced = JarUdf(Nil, place, () => throw new Unsupported("it is made elsewhere"))
    var (text, last) = (Seq.empty[String], Option.empty[JarUdf])
    def made(make: => (AnyRef, Type)): Unit = last = Some(JarUdf(text, place, () => make))
    method.instructions.asScala.toList.flatMap {
      case call: MethodInsnNode if takesFunction(call) =>
        val udf = last.getOrElse(untraced.copy(names = text))
        text = Nil
        last = None
        Some(udf.copy(names = udf.names ++ Option.when(call.name == "udf")(Unnamed)))
      case other =>
        other match {
          case constant: LdcInsnNode => text = Seq(constant.cst.toString)
          case site: InvokeDynamicInsnNode if site.bsm.getName == "altMetafactory" =>
            made(lambda(owner, site))
          case fresh: TypeInsnNode if fresh.getOpcode == Opcodes.NEW && isFunction(fresh.desc) =>
            made(instance(fresh.desc))
          case _ =>
        }
        None
    }
  }

  private def takesFunction(call: MethodInsnNode): Boolean =
    call.owner.matches("org/apache/spark/sql/(functions[$]?|(classic/)?UDFRegistration)") &&
      Set("udf", "register")(call.name) && call.desc.matches(".*L(scala/Function|.*/UDF)[0-9]+;.*")

  private def load(name: String): Class[_] = Class.forName(name.replace('/', '.'), false, loader)

  private def isFunction(name: String): Boolean =
    try load(name).getMethods.exists(m => m.isBridge && Set("call", "apply")(m.getName))
    catch { case _: ClassNotFoundException | _: LinkageError => false }

  private def instance(name: String): (AnyRef, Type) = {
    val constructor = load(name).getDeclaredConstructors
      .find(_.getParameterCount == 0)
      .getOrElse(throw new Unsupported("it is made from values that only the job has"))
    constructor.setAccessible(true)
    val body = load(name).getMethods.find(m => !m.isBridge && Set("call", "apply")(m.getName))
    (constructor.newInstance().asInstanceOf[AnyRef], Type.getType(body.get))
  }

  /** As a task would get it, by deserializing. Scala boxes a body's types in an `$adapted` method. */
  private def lambda(owner: ClassNode, site: InvokeDynamicInsnNode): (AnyRef, Type) = {
    if (Type.getArgumentTypes(site.desc).nonEmpty) {
      throw new Unsupported("it captures values that only the job has")
    }
    val (erased, body, exact) =
      (site.bsmArgs(0), site.bsmArgs(1).asInstanceOf[Handle], site.bsmArgs(2).asInstanceOf[Type])
    val form = new SerializedLambda(
      load(owner.name),
      Type.getReturnType(site.desc).getInternalName,
      site.name,
      erased.toString,
      body.getTag,
      body.getOwner,
      body.getName,
      body.getDesc,
      exact.toString,
      Array.empty
    )
    val restore = load(owner.name).getDeclaredMethod("$deserializeLambda$", form.getClass)
    restore.setAccessible(true)
    val unboxed = owner.methods.asScala.find(_.name + "$adapted" == body.getName)
    (restore.invoke(null, form), unboxed.fold(exact)(method => Type.getType(method.desc)))
  }
}
