package dev.flashover.compare

import scala.jdk.CollectionConverters._

import org.apache.spark.sql.{SparkSession, SparkSessionExtensions}
import org.apache.spark.sql.catalyst.analysis.PersistedView
import org.apache.spark.sql.catalyst.plans.logical.{Command, LogicalPlan, V2WriteCommand}
import org.apache.spark.sql.catalyst.streaming.WriteToStream
import org.apache.spark.sql.execution.command._
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand
import org.apache.spark.sql.sources.DataSourceRegister

import dev.flashover.describe.SparkClass

/** Sees each of Spark SQL's commands once it has been analyzed, which is before it runs. */
final class Commands extends (SparkSessionExtensions => Unit) {
  import Commands._

  override def apply(extensions: SparkSessionExtensions): Unit =
    extensions.injectCheckRule(session => _.foreach(check(session, _)))

  private def check(session: SparkSession, plan: LogicalPlan): Unit = if (writes(plan)) {
    val conf = session.sparkContext.getConf
    val (what, files) = plan match {
      case insert: InsertIntoHadoopFsRelationCommand =>
        val format = Some(insert.fileFormat).collect { case named: DataSourceRegister =>
          named.shortName()
        }
        val options = insert.options.filter(option => !option._1.equalsIgnoreCase("path"))
        val path = insert.outputPath.toString
        (
          s"a write to $path",
          Map(
            "path" -> path,
            "format" -> format.orNull,
            "mode" -> insert.mode.name,
            "options" -> options.asJava))
      case _ => (s"the command ${plan.nodeName}", Map.empty[String, AnyRef])
    }
    if (!WriteWatcher.allows(conf)) WriteWatcher.refuse(what)
    WriteWatcher.note(conf, files ++ Map("event" -> "wrote", "what" -> what))
  }
}

private object Commands {

  /** A command that is not known to be harmless counts as a write, so a connector's own do. */
  private val Harmless = ("(Show|Describe|List|Explain|Refresh|Cache|Uncache|ClearCache|Noop).*|" +
    "(Set|Reset|SetCatalog|SetNamespace|AddJars|AddFiles|AddArchives|DropTempView)Command|" +
    "SetCatalogAndNamespace|CreateTempViewUsing|(Create|Set|Drop)Variable").r

  private def writes(plan: LogicalPlan): Boolean = plan match {
    case view: CreateViewCommand => view.viewType == PersistedView
    case function: CreateFunctionCommand => !function.isTemp
    case function: DropFunctionCommand => !function.isTemp
    case SparkClass("CreateSQLFunctionCommand", function) => !function[Boolean]("isTemp")
    case write: V2WriteCommand => write.table.name != "noop-table"
    case _: WriteToStream => true
    case _: Command => !Harmless.matches(plan.nodeName)
    case _ => false
  }
}
