package dev.flashover.lift

import java.lang.invoke.SerializedLambda

import scala.util.Try

import org.apache.xbean.asm9.{Handle, Opcodes, Type}
import org.apache.xbean.asm9.tree.{FieldInsnNode, InvokeDynamicInsnNode}

/** Finds what a lambda calls and what it has captured. Its class has no bytecode to read. */
private[lift] object Closures {
  def open(target: AnyRef): (Lambda, Seq[Any]) =
    Try(target.getClass.getDeclaredMethod("writeReplace"))
      .filter(_.trySetAccessible())
      .toOption match {
      case Some(replace) =>
        val made = replace.invoke(target).asInstanceOf[SerializedLambda]
        val to = new Handle(
          made.getImplMethodKind,
          made.getImplClass,
          made.getImplMethodName,
          made.getImplMethodSignature,
          false)
        val instantiated = Type.getMethodType(made.getInstantiatedMethodType)
        (
          lambda(target, made.getFunctionalInterfaceMethodName, to, instantiated),
          (0 until made.getCapturedArgCount).map(made.getCapturedArg))
      case None => (unserialized(target), Nil)
    }

  /** One that captures nothing is the only one of its type in its class, or is a static field's. */
  private def unserialized(target: AnyRef): Lambda = {
    val cls = target.getClass
    val maker = Classes.load(cls.getName.take(cls.getName.indexOf("$$Lambda")), cls)
    val sites = Classes.of(maker).methods.flatMap(_.code.instructions.toArray).collect {
      case in: InvokeDynamicInsnNode
          if in.desc == s"()${Type.getDescriptor(cls.getInterfaces.head)}" =>
        in
    }
    def isKept(site: InvokeDynamicInsnNode) = site.getNext match {
      case put: FieldInsnNode
          if put.getOpcode == Opcodes.PUTSTATIC && put.owner == Type.getInternalName(maker) =>
        Classes
          .of(maker)
          .static(put.name)
          .exists(field => Effects.staysPut(field) && Memory.get(null, field) == target)
      case _ => false
    }
    val site = (if (sites.sizeIs == 1) sites.headOption else sites.find(isKept)).filter(_ =>
      cls.getDeclaredFields.forall(field =>
        java.lang.reflect.Modifier.isStatic(field.getModifiers)))
    site.fold(Gap(s"it uses a lambda of ${Classes.nameOf(maker)} whose code cannot be found")) {
      in =>
        lambda(
          target,
          in.name,
          in.bsmArgs(1).asInstanceOf[Handle],
          in.bsmArgs(2).asInstanceOf[Type])
    }
  }

  private def lambda(target: AnyRef, name: String, to: Handle, instantiated: Type): Lambda = {
    val method =
      Classes.of(Classes.load(to.getOwner, target.getClass)).resolve(to.getName, to.getDesc).get
    Lambda(name, target.getClass.getInterfaces.toList, to.getTag, method, instantiated)
  }
}
