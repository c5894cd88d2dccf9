package dev.flashover.lift

import java.lang.reflect.Modifier
import java.util.concurrent.ConcurrentHashMap

import scala.jdk.CollectionConverters._
import scala.util.Using

import org.apache.xbean.asm9.{ClassReader, ClassVisitor, MethodVisitor, Opcodes, Type}
import org.apache.xbean.asm9.tree.{ClassNode, MethodNode}

private[lift] final class Method(val owner: Class[_], header: MethodNode) {
  val name: String = header.name
  val descriptor: String = header.desc
  val parameters: Seq[Type] = Type.getArgumentTypes(descriptor).toList
  val result: Type = Type.getReturnType(descriptor)
  val isLibrary: Boolean = Classes.isLibrary(owner)

  /** The name and parameters, by which one method stands in for another. */
  val signature: String = name + descriptor.take(descriptor.indexOf(')') + 1)

  val fullName: String = s"${owner.getName}.$name"
  lazy val effect: Option[String] = Effects.of(owner, name)

  def is(flag: Int): Boolean = (header.access & flag) != 0
  def isStatic: Boolean = is(Opcodes.ACC_STATIC)
  def isConstructor: Boolean = name == "<init>"
  def thrown: Option[Class[_]] = header.exceptions.asScala.headOption.map(load)
  def load(internalName: String): Class[_] = Classes.load(internalName, owner)

  lazy val code: MethodNode = Classes.of(owner).codeOf(name, descriptor)
  lazy val body: Body = new Body(code)

  override def toString: String = s"${Classes.nameOf(owner)}.$name"
}

/** @param offset where it lies in an object's memory */
private[lift] final class Field(
    val owner: Class[_],
    val name: String,
    val valueType: Type,
    val access: Int,
    val offset: Int
) {
  val sort: Char = Value.sortOf(valueType)

  def end: Int = offset + (if (sort == 'L') 16 else 8)
  override def toString: String = s"${Classes.nameOf(owner)}.$name"
}

private[lift] object Field {

  def after(
      earlier: Seq[Field],
      owner: Class[_],
      name: String,
      valueType: Type,
      access: Int): Field = {
    val free = earlier.lastOption.fold(0)(_.end)
    val offset = if (Value.sortOf(valueType) == 'L') (free + 15) & ~15 else free
    new Field(owner, name, valueType, access, offset)
  }
}

/** One class's members, from its class file. A method's code is read when it is first needed. */
private[lift] final class Members(cls: Class[_]) {
  private val reader = Option(cls.getResourceAsStream(s"/${Type.getInternalName(cls)}.class"))
    .map(Using.resource(_)(new ClassReader(_)))
    .getOrElse(Gap(s"the bytecode of ${Classes.nameOf(cls)} cannot be found"))
  private val node = new ClassNode
  reader.accept(node, ClassReader.SKIP_CODE)

  private val (staticNodes, instanceNodes) =
    node.fields.asScala.toList.partition(field => Modifier.isStatic(field.access))
  private val resolved = new ConcurrentHashMap[String, Option[Method]]

  val methods: Seq[Method] = node.methods.asScala.toList.map(new Method(cls, _))
  val byName: Map[String, Seq[Method]] = methods.groupBy(_.name).withDefaultValue(Nil)

  val statics: Seq[Field] =
    staticNodes.map(field => new Field(cls, field.name, Type.getType(field.desc), field.access, 0))

  /** Those of its superclasses too. */
  val fields: Vector[Field] =
    instanceNodes.foldLeft(parent.fold(Vector.empty[Field])(_.fields)) { (earlier, field) =>
      earlier :+ Field.after(earlier, cls, field.name, Type.getType(field.desc), field.access)
    }

  /** The classes that may write its private fields. */
  def nest: Seq[Class[_]] =
    if (node.nestHostClass != null) Classes.of(Classes.load(node.nestHostClass, cls)).nest
    else cls +: Option(node.nestMembers).toList.flatMap(_.asScala).map(Classes.load(_, cls))

  def static(name: String): Option[Field] = statics.find(_.name == name).orElse {
    (cls.getInterfaces.iterator.map(Classes.of) ++ parent).flatMap(_.static(name)).nextOption()
  }

  /** The method that a call on an instance runs, or else the abstract one that it names. */
  def resolve(name: String, descriptor: String): Option[Method] =
    resolved.computeIfAbsent(name + descriptor, _ => find(name, _.descriptor == descriptor))

  /** The same, whatever the method returns. */
  def resolveAlike(wanted: Method): Option[Method] =
    resolve(wanted.name, wanted.descriptor).filterNot(_.is(Opcodes.ACC_ABSTRACT)).orElse {
      find(
        wanted.name,
        found => found.signature == wanted.signature && !found.is(Opcodes.ACC_BRIDGE))
    }

  def find(name: String, test: Method => Boolean): Option[Method] = {
    val inherited = Iterator
      .iterate(Option(this))(_.flatMap(_.parent))
      .takeWhile(_.nonEmpty)
      .flatMap(_.get.byName(name).find(test))
    inherited.nextOption().orElse {
      val all = Classes.interfaces(cls).flatMap(Classes.of(_).byName(name).find(test))
      val open = all.filterNot(_.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE))
      val nearest =
        open.filterNot(far => open.exists(o => o != far && far.owner.isAssignableFrom(o.owner)))
      nearest.sortBy(_.is(Opcodes.ACC_ABSTRACT)).headOption
    }
  }

  def codeOf(name: String, descriptor: String): MethodNode = {
    val code = new MethodNode(Opcodes.ASM9, 0, name, descriptor, null, null)
    val onlyThis = new ClassVisitor(Opcodes.ASM9) {
      override def visitMethod(
          access: Int,
          called: String,
          described: String,
          signature: String,
          exceptions: Array[String]
      ): MethodVisitor = if (called == name && described == descriptor) code else null
    }
    reader.accept(onlyThis, ClassReader.SKIP_FRAMES)
    code
  }

  private def parent: Option[Members] =
    Option[Class[_]](if (cls.isInterface) classOf[Object] else cls.getSuperclass).map(Classes.of)
}

private[lift] object Classes {
  private val Libraries = Seq(
    "java.",
    "jdk.",
    "sun.",
    "scala.",
    "dev.flashover.lift.",
    "org.apache.spark.",
    "org.apache.hadoop.",
    "org.apache.commons.",
    "com.google.common."
  )

  private val Primitives: Map[String, Class[_]] = Seq[Class[_]](
    classOf[Boolean],
    classOf[Byte],
    classOf[Char],
    classOf[Short],
    classOf[Int],
    classOf[Long],
    classOf[Float],
    classOf[Double],
    classOf[Unit]
  ).map(cls => Type.getDescriptor(cls) -> cls).toMap

  private val members = new ClassValue[Members] {
    override def computeValue(cls: Class[_]): Members = new Members(cls)
  }

  private val loaded = new ClassValue[ConcurrentHashMap[String, Class[_]]] {
    override def computeValue(cls: Class[_]) = new ConcurrentHashMap[String, Class[_]]
  }

  def of(cls: Class[_]): Members = members.get(if (cls.isArray) classOf[Object] else cls)

  /** Its code is taken to be sound, and to have rare paths that a row may leave to Spark. */
  def isLibrary(cls: Class[_]): Boolean = Libraries.exists(cls.getName.startsWith)

  /** As `from` would load it, but without running its initializer. */
  def load(internalName: String, from: Class[_]): Class[_] = {
    val known = loaded.get(from)
    Option[Class[_]](known.get(internalName)).getOrElse {
      val name = internalName.replace('/', '.')
      val cls =
        try Class.forName(name, false, from.getClassLoader)
        catch { case _: ClassNotFoundException | _: LinkageError => Gap(s"$name cannot be loaded") }
      known.put(internalName, cls)
      cls
    }
  }

  def load(described: Type, from: Class[_]): Class[_] =
    if (described.getSort < Type.ARRAY) Primitives(described.getDescriptor)
    else load(described.getInternalName, from)

  def arrayOf(item: Class[_]): Class[_] = java.lang.reflect.Array.newInstance(item, 0).getClass

  def interfaces(cls: Class[_]): Seq[Class[_]] =
    (cls.getInterfaces.toList.flatMap(own => own +: interfaces(own)) ++
      Option(cls.getSuperclass).toList.flatMap(interfaces)).distinct

  def nameOf(cls: Class[_]): String = cls.getTypeName.stripSuffix("$")
}
