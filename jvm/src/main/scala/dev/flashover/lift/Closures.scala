package dev.flashover.lift

import java.lang.invoke.SerializedLambda
import java.lang.reflect.Modifier

import scala.util.Try

import org.apache.xbean.asm9.{Handle, Opcodes, Type}
import org.apache.xbean.asm9.tree.{FieldInsnNode, InvokeDynamicInsnNode}

/** Finds what a lambda calls and what it has captured. Its class has no bytecode to read. */
private[lift] object Closures {
  private val Mark = "$$Lambda"

  def isOne(target: AnyRef): Boolean =
    target.getClass.isSynthetic && target.getClass.getName.contains(Mark)

  def open(target: AnyRef): (Lambda, Seq[Any]) = {
    val cls = target.getClass
    val maker = Classes.load(cls.getName.take(cls.getName.indexOf(Mark)), cls)
    Try(Memory.opened(cls.getDeclaredMethod("writeReplace")).invoke(target)).toOption match {
      case Some(made: SerializedLambda) =>
        val name = made.getFunctionalInterfaceMethodName
        val instantiated = Type.getMethodType(made.getInstantiatedMethodType)
        val captured = (0 until made.getCapturedArgCount).map(made.getCapturedArg)
        (Lambda(maker, name, cls.getInterfaces.toList, handleOf(made), instantiated), captured)
      case _ => (Lambdas.madeBy(maker, siteOf(target, maker)), Nil)
    }
  }

  private def handleOf(made: SerializedLambda): Handle = {
    import made._
    new Handle(getImplMethodKind, getImplClass, getImplMethodName, getImplMethodSignature, false)
  }

  /** One that captures nothing is the only one of its type in its class, or is a static field's. */
  private def siteOf(target: AnyRef, maker: Class[_]): InvokeDynamicInsnNode = {
    val descriptor = s"()${Type.getDescriptor(target.getClass.getInterfaces.head)}"
    val sites = Classes.of(maker).methods.flatMap(_.code.instructions.toArray).collect {
      case in: InvokeDynamicInsnNode if in.desc == descriptor => in
    }
    def holdsIt(field: Field) =
      Modifier.isFinal(field.access) && Memory.get(null, field) == target
    def isKept(site: InvokeDynamicInsnNode) = site.getNext match {
      case put: FieldInsnNode if put.getOpcode == Opcodes.PUTSTATIC =>
        put.owner == Type
          .getInternalName(maker) && Classes.of(maker).static(put.name).exists(holdsIt)
      case _ => false
    }
    val captures = target.getClass.getDeclaredFields.exists(f => !Modifier.isStatic(f.getModifiers))
    val site =
      if (captures) None else if (sites.size == 1) sites.headOption else sites.find(isKept)
    site.getOrElse(Gap(s"it uses a lambda of ${Classes.nameOf(maker)} whose code cannot be found"))
  }
}
