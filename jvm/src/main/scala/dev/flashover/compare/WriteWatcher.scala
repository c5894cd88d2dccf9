package dev.flashover.compare

import java.nio.file.{Files, Paths}
import java.nio.file.StandardOpenOption.{APPEND, CREATE}
import java.util.{Collections, Map => JavaMap}

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.{SparkConf, SparkContext, SparkEnv}
import org.apache.spark.api.plugin.{DriverPlugin, ExecutorPlugin, PluginContext, SparkPlugin}

import scala.jdk.CollectionConverters._

/**
 * The plugin that `flashover compare` adds to every run, stock Spark's too. It notes what the job
 * writes and, unless that is allowed, stops the write before it starts.
 */
final class WriteWatcher extends SparkPlugin {
  override def executorPlugin(): ExecutorPlugin = null

  override def driverPlugin(): DriverPlugin = new DriverPlugin {
    override def init(spark: SparkContext, context: PluginContext): JavaMap[String, String] = {
      val others = context.conf.getOption("spark.sql.extensions").filter(_.trim.nonEmpty)
      context.conf.set(
        "spark.sql.extensions",
        (others.toSeq :+ classOf[Commands].getName).mkString(","))
      if (!WriteWatcher.allows(context.conf))
        ReadOnlyFiles.install(spark.hadoopConfiguration, context.conf)
      WriteWatcher.note(context.conf, Map("event" -> "started"))
      Collections.emptyMap()
    }
  }
}

private object WriteWatcher {
  private val NotesKey = "spark.flashoverCompare.notes"
  private val AllowKey = "spark.flashoverCompare.allowWrites"

  def allows(conf: SparkConf): Boolean = conf.getBoolean(AllowKey, defaultValue = false)

  /** Adds a line of JSON to the file that the command reads. An executor may be elsewhere. */
  def note(conf: SparkConf, fields: Map[String, AnyRef]): Unit = synchronized {
    for (file <- conf.getOption(NotesKey).map(Paths.get(_)) if Files.isDirectory(file.getParent)) {
      val line = new ObjectMapper().writeValueAsString(fields.asJava)
      Files.write(file, Collections.singleton(line), CREATE, APPEND)
    }
  }

  /** Notes it first, since the job may catch the error. */
  def refuse(what: String): Nothing = {
    Option(SparkEnv.get).foreach(env => note(env.conf, Map("event" -> "refused", "what" -> what)))
    throw new UnsupportedOperationException(
      s"flashover compare stopped this job before $what; --allow-writes lets it write in every run"
    )
  }
}
