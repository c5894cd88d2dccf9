package org.apache.spark.sql.execution.flashover

import scala.collection.mutable

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.joins.{HashedRelation, HashedRelationWithAllNullKeys}

/** What is private to Spark about the values that it broadcasts for joins. */
object BroadcastShim {

  /** Keeps no unserialized copy on the driver. */
  def broadcast(plan: SparkPlan, relation: Any): Broadcast[Any] =
    plan.session.sparkContext.broadcastInternal(relation, serializedOnly = true)

  /** All that is left of the right side of a NOT IN that holds a null. */
  def hasNullKey(relation: Any): Boolean = relation == HashedRelationWithAllNullKeys

  /** Rows with one key come in the order in which Spark's join would meet them. */
  def rows(relation: Any): Iterator[InternalRow] = relation match {
    case shared: HashedRelation =>
      val hashed = shared.asReadOnlyCopy()
      val seen = mutable.Set.empty[InternalRow]
      hashed.keys().map(_.copy()).filter(seen.add).flatMap(hashed.get)
    case _ => relation.asInstanceOf[Array[InternalRow]].iterator
  }
}
