package org.apache.spark.sql.flashover

import java.io.{File, FileInputStream}

import scala.jdk.CollectionConverters._
import scala.util.Using

import org.apache.commons.io.IOUtils

import org.apache.spark.{SparkEnv, SparkFiles}
import org.apache.spark.api.python.PythonUtils
import org.apache.spark.sql.catalyst.expressions.PythonUDF
import org.apache.spark.sql.internal.SQLConf

/**
 * What Spark gives a Python worker in order to load `udfs`. It is made on the driver, and works
 * there and in tasks.
 */
final class PickledChain(udfs: Seq[PythonUDF], conf: SQLConf) extends Serializable {
  private val ownFolder = SessionShim.ownFolder

  private def first = udfs.head.func
  private def variables = udfs.flatMap(_.func.broadcastVars.asScala).distinctBy(_.id)

  val executable: String =
    Option(conf.getConfString("spark.sql.execution.pyspark.python", null))
      .getOrElse(first.pythonExec)

  def name: String = udfs.last.name
  def pythonVersion: String = first.pythonVer
  def commands: Seq[Array[Byte]] = udfs.map(_.func.command.toArray)

  /** With `added` at the end of Python's path. */
  def environment(added: String): Map[String, String] = {
    val own = first.envVars.asScala.toMap
    val paths = own.get("PYTHONPATH").toList ++ sys.env.get("PYTHONPATH") :+ added
    own + ("PYTHONPATH" -> PythonUtils.mergePythonPaths(PythonUtils.sparkPythonPath +: paths: _*))
  }

  /** Where the files are that the program has added. */
  def files: String =
    new File(SparkFiles.getRootDirectory(), ownFolder.getOrElse("")).getAbsolutePath

  def workingFolder: String = if (ownFolder.isEmpty) new File("").getAbsolutePath else files

  /** The archives among `files`. */
  def includes: Seq[String] = udfs.flatMap(_.func.pythonIncludes.asScala).distinct

  def broadcastIds: Seq[Long] = variables.map(_.id)
  def broadcastBytes: Long = variables.map(variable => new File(variable.value.path).length).sum

  /** The pickled values. */
  def broadcasts: Seq[Array[Byte]] = variables.map { variable =>
    Using.resource(new FileInputStream(variable.value.path)) { file =>
      IOUtils.toByteArray(SparkEnv.get.serializerManager.wrapForEncryption(file))
    }
  }

  /** Equal for two chains that would run the same code on the same values. */
  def identity: AnyRef =
    (udfs.map(_.func.command), executable, environment(""), files, includes, broadcastIds)
}
