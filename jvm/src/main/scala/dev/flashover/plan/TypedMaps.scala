package dev.flashover.plan

import org.apache.spark.api.java.function.MapFunction
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.Invoke
import org.apache.spark.sql.catalyst.plans.logical.FunctionUtils
import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution._
import org.apache.spark.sql.types.ObjectType

import dev.flashover.Settings
import dev.flashover.exec.Segment
import dev.flashover.lift.TypedCall

/**
 * Stands for the nodes of a `Dataset.map` while they are placed, since objects cannot pass between
 * our operators. If Spark is to run them, they are put back.
 */
private[flashover] final case class MapObjectsExec(
    call: TypedCall,
    output: Seq[Attribute],
    child: SparkPlan)
    extends UnaryExecNode {
  override def nodeName: String = "MapElements"
  override def producedAttributes: AttributeSet = outputSet
  override protected def doExecute(): RDD[InternalRow] = TypedMaps.restore(this).execute()
  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

private object TypedMaps {
  private val Original = TreeNodeTag[SparkPlan]("flashover.typed")

  def fuse(plan: SparkPlan): SparkPlan = plan.transformUp {
    case top: SerializeFromObjectExec if isOn(top) =>
      below(top.child).fold[SparkPlan](top) { case (start, steps) =>
        val (inputs, deserializer) = TypedCall.separate(start.deserializer)
        val fields =
          top.serializer.flatMap(field => Seq(Literal(field.name), bound(field, top.child)))
        val all = TypedCall.Step(deserializer, isFilter = false) +: steps
        val fused =
          MapObjectsExec(TypedCall(inputs, all, CreateNamedStruct(fields)), top.output, start.child)
        fused.copyTagsFrom(top)
        fused.setTagValue(Original, top)
        fused
      }
  }

  def restore(plan: SparkPlan): SparkPlan = plan.transformUp { case fused: MapObjectsExec =>
    def rebuilt(node: SparkPlan): SparkPlan = {
      val below =
        if (node.isInstanceOf[DeserializeToObjectExec]) fused.child else rebuilt(node.children.head)
      val copy = node.withNewChildren(Seq(below))
      fused.getTagValue(Place.Tag).foreach(copy.setTagValue(Place.Tag, _))
      copy
    }
    rebuilt(fused.getTagValue(Original).get)
  }

  /** The node that makes the objects, and what is done with them from there up to `plan`. */
  private def below(plan: SparkPlan): Option[(DeserializeToObjectExec, Vector[TypedCall.Step])] = {
    def after(child: SparkPlan, values: Seq[Expression], isFilter: Boolean) = below(child).map {
      case (start, steps) =>
        (start, steps ++ values.map(value => TypedCall.Step(bound(value, child), isFilter)))
    }
    plan match {
      case start: DeserializeToObjectExec => Some((start, Vector.empty))
      case FilterExec(condition, child) =>
        after(child, Segment.testsInOrder(condition), isFilter = true)
      case ProjectExec(Seq(value), child) => after(child, Seq(value), isFilter = false)
      case MapElementsExec(function, result, child) =>
        val isJava = function.isInstanceOf[MapFunction[_, _]]
        val cls: Class[_] = if (isJava) classOf[MapFunction[_, _]] else classOf[Function1[_, _]]
        val name =
          if (isJava) "call"
          else FunctionUtils.getFunctionOneName(result.dataType, child.output.head.dataType)._2
        val call = Invoke(
          Literal.create(function, ObjectType(cls)),
          name,
          result.dataType,
          child.output,
          propagateNull = false)
        after(child, Seq(call), isFilter = false)
      case _ => None
    }
  }

  private def bound(value: Expression, child: SparkPlan): Expression =
    BindReferences.bindReference(
      value.transformUp { case alias: Alias => alias.child },
      child.output)

  private def isOn(node: SparkPlan): Boolean =
    Settings(node.conf).enabled && !node.logicalLink.exists(_.isStreaming)
}
