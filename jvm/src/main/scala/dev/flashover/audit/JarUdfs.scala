package dev.flashover.audit

import java.io.InputStream
import java.lang.invoke.SerializedLambda
import java.util.jar.JarFile

import scala.jdk.CollectionConverters._
import scala.util.Using

import org.apache.xbean.asm9.{ClassReader, Handle, Opcodes, Type}
import org.apache.xbean.asm9.tree._

import dev.flashover.describe.Unsupported

/** Finds a jar's UDFs in its bytecode, so that none of the job runs. */
private[flashover] final class JarUdfs(loader: ClassLoader) {
  private val Unnamed = "UDF"

  private val Interface = "org/apache/spark/sql/api/java/UDF[0-9]+|scala/Function[0-9]+"
  private val Hive = "org/apache/hadoop/hive/ql/(exec/UDF|udf/generic/GenericUDF)"

  /** The functions that the jar gives to `udf` or `register`. */
  def in(path: String): Seq[JarUdf] =
    eachClass(path)(owner => owner.methods.asScala.toList.flatMap(in(owner, _)))

  /** With the classes that a job elsewhere may register. */
  def all(path: String): Seq[JarUdf] =
    (in(path) ++ eachClass(path)(asClass(_).toList)).distinctBy(_.id)

  private def eachClass(path: String)(find: ClassNode => Seq[JarUdf]): Seq[JarUdf] =
    Using.resource(new JarFile(path)) { jar =>
      jar.entries.asScala.toList
        .filter(_.getName.matches("(?!org/apache/spark/|scala/|META-INF/).*[.]class"))
        .flatMap(entry => find(Using.resource(jar.getInputStream(entry))(read)))
    }

  private def asClass(owner: ClassNode): Option[JarUdf] = {
    val name = owner.name.replace('/', '.')
    val isConcrete = (owner.access & Opcodes.ACC_ABSTRACT) == 0 && !name.contains("$anon")
    def found(make: => (AnyRef, Type)) = Some(JarUdf(name.stripSuffix("$"), Nil, name, () => make))
    if (!isConcrete) None
    else if (owner.interfaces.asScala.exists(_.matches(Interface))) found(instance(owner.name))
    else if (!Option(owner.superName).exists(_.matches(Hive))) None
    else {
      val method = owner.methods.asScala.find(_.name == "evaluate").fold("()V")(_.desc)
      found((load(owner.name), Type.getType(method)))
    }
  }

  private def read(bytes: InputStream): ClassNode = {
    val node = new ClassNode
    new ClassReader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES)
    node
  }

  /** Takes the last function that was made before each such call, and the string before that. */
  private def in(owner: ClassNode, method: MethodNode): Seq[JarUdf] = {
    val place = s"${owner.name.replace('/', '.')}.${method.name}"
    val prefix = owner.name.replace('/', '.').stripSuffix("$")
    val untraced =
      JarUdf(place, Nil, place, () => throw new Unsupported("it is made elsewhere"))
    var (text, last) = (Seq.empty[String], Option.empty[JarUdf])
    def made(id: String)(make: => (AnyRef, Type)): Unit =
      last = Some(JarUdf(id, text, place, () => make))
    method.instructions.asScala.toList.flatMap {
      case call: MethodInsnNode if takesFunction(call) =>
        val udf = last.getOrElse(untraced.copy(names = text))
        text = Nil
        last = None
        val name = call.getNext match {
          case _ if call.name == "register" => udf.names.headOption
          case field: FieldInsnNode => Some(field.name)
          case next => Option.when(next.getOpcode == Opcodes.ARETURN)(method.name)
        }
        val id = name.filter(_ => udf.id.startsWith(s"$prefix.")).fold(udf.id)(s"$prefix." + _)
        Some(udf.copy(id = id, names = udf.names ++ Option.when(call.name == "udf")(Unnamed)))
      case other =>
        other match {
          case constant: LdcInsnNode => text = Seq(constant.cst.toString)
          case site: InvokeDynamicInsnNode if site.bsm.getName == "altMetafactory" =>
            made(s"$prefix.${site.bsmArgs(1).asInstanceOf[Handle].getName}")(lambda(owner, site))
          case fresh: TypeInsnNode if fresh.getOpcode == Opcodes.NEW && isFunction(fresh.desc) =>
            made(fresh.desc.replace('/', '.'))(instance(fresh.desc))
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
    def constructed = {
      val constructor = load(name).getDeclaredConstructors
        .find(_.getParameterCount == 0)
        .getOrElse(throw new Unsupported("it is made from values that only the job has"))
      constructor.setAccessible(true)
      constructor.newInstance().asInstanceOf[AnyRef]
    }
    val module = load(name).getFields.find(_.getName == "MODULE$").map(_.get(null))
    val body = load(name).getMethods
      .filter(m => !m.isBridge && Set("call", "apply")(m.getName))
      .minBy(_.getParameterTypes.count(_ == classOf[Object]))
    (module.getOrElse(constructed), Type.getType(body))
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
