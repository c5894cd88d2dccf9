package dev.flashover

import java.nio.file.Paths
import java.util.jar.JarFile

import scala.collection.mutable
import scala.jdk.CollectionConverters._
import scala.util.Using

import org.apache.xbean.asm9.{ClassReader, Opcodes}
import org.apache.xbean.asm9.tree.ClassNode

/**
 * Finds what the plugin uses of Spark that a vendor's build, or another release, lacks. The JVM
 * would find that only when a query came to it. Class files are read, and none is loaded.
 */
private final class Linkage(loader: ClassLoader) {
  import Linkage._

  private val shapes = mutable.Map.empty[String, Option[Shape]]

  def gaps(ours: Iterator[ClassReader]): Seq[String] = ours
    .flatMap { file =>
      references(file).filter(use => isSparks(use._1) && !resolves(use._1, use._2)).map {
        case (owner, member) => s"$owner.${member.takeWhile(_ != ' ')}"
      } ++ unimplemented(file)
    }
    .toList
    .distinct
    .map(_.replace('/', '.'))

  private def resolves(owner: String, member: String): Boolean =
    (if (member.startsWith("<init>")) shape(owner).toList else lineage(owner))
      .exists(_.members(member))

  private def unimplemented(file: ClassReader): Seq[String] =
    if ((file.getAccess & Opcodes.ACC_ABSTRACT) != 0 || !(file.getSuperName +: file.getInterfaces)
        .exists(mayBeSparks)) Nil
    else {
      val all = lineage(file.getClassName)
      for {
        parent <- all if isSparks(parent.name)
        method <- parent.abstracts
        if !all.exists(other => other.members(method) && !other.abstracts(method))
      } yield s"${parent.name}.${method.takeWhile(_ != ' ')}"
    }

  private def lineage(name: String): List[Shape] = shape(name).fold(List.empty[Shape])(_.lineage)

  private def shape(name: String): Option[Shape] = shapes.getOrElse(
    name, {
      val found = Option(loader.getResourceAsStream(s"$name.class")).map { stream =>
        Using.resource(stream)(bytes => read(name, new ClassReader(atKnownVersion(bytes))))
      }
      shapes(name) = found
      found
    }
  )

  private def read(name: String, file: ClassReader): Shape = {
    val node = new ClassNode
    file.accept(node, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG)
    val methods = node.methods.asScala.map(m => s"${m.name} ${m.desc}" -> m.access)
    new Shape(
      name,
      (methods.map(_._1) ++ node.fields.asScala.map(f => s"${f.name} ${f.desc}")).toSet,
      methods.collect { case (m, access) if (access & Opcodes.ACC_ABSTRACT) != 0 => m }.toSet,
      (Option(node.superName) ++ node.interfaces.asScala).toList.flatMap(lineage)
    )
  }
}

object Linkage {
  private val MemberTags = 9 to 11 // a constant that names a field or a method
  private val MostNamed = 3

  private final class Shape(
      val name: String,
      val members: Set[String],
      val abstracts: Set[String],
      above: List[Shape]) {
    val lineage: List[Shape] = this :: above.distinct
  }

  /** Empty if nothing is missing. */
  private[flashover] def misfit(): String = gaps() match {
    case Seq() => ""
    case all =>
      s"this build of Spark differs from Apache's in ${all.take(MostNamed).mkString(", ")}"
  }

  /** Lists every gap, with this jar and a Spark on the class path. */
  def main(arguments: Array[String]): Unit = gaps().foreach(println)

  private def gaps(): Seq[String] = {
    val path = Paths.get(getClass.getProtectionDomain.getCodeSource.getLocation.toURI)
    Using.resource(new JarFile(path.toFile)) { jar =>
      val files = jar.entries.asScala.filter(entry =>
        isOurs(entry.getName) && entry.getName.endsWith(".class"))
      new Linkage(getClass.getClassLoader).gaps(files.map(entry =>
        new ClassReader(jar.getInputStream(entry))))
    }
  }

  private def isOurs(name: String) = name.contains("/flashover/")
  private def mayBeSparks(name: String) = isOurs(name) || isSparks(name)

  private def isSparks(name: String) =
    !isOurs(name) && (name.startsWith("org/apache/") || name.startsWith("org/sparkproject/"))

  /** Each owner and member in the constant pool. */
  private def references(file: ClassReader): Seq[(String, String)] = {
    val text = new Array[Char](file.getMaxStringLength)
    (1 until file.getItemCount).map(file.getItem).collect {
      case at if at > 0 && MemberTags.contains(file.readByte(at - 1)) =>
        val member = file.getItem(file.readUnsignedShort(at + 2))
        file
          .readClass(at, text) -> s"${file.readUTF8(member, text)} ${file.readUTF8(member + 2, text)}"
    }
  }

  /** Spark's ASM refuses the classes of a newer JDK, whose members it can read all the same. */
  private def atKnownVersion(stream: java.io.InputStream): Array[Byte] = {
    val bytes = org.apache.commons.io.IOUtils.toByteArray(stream)
    bytes(7) = bytes(7).min(Opcodes.V17.toByte)
    bytes
  }
}
