package dev.flashover

import java.util.Properties

import org.apache.spark.{SPARK_REPO_URL, SPARK_VERSION}

/**
 * Whether this jar fits the Spark that loaded it. Up to [[Linkage]], this may be running on another
 * line of Scala, so it uses Java's library alone.
 */
private object Fit {

  /** The versions of Spark, Scala and Flashover that the jar was built for. */
  def built: Properties = {
    val versions = new Properties
    val source = getClass.getResourceAsStream("build.properties")
    try versions.load(source)
    finally source.close()
    versions
  }

  /** Empty if it does. */
  def misfit(): String = {
    val spark = built.getProperty("spark")
    val scalaLine = built.getProperty("scala")
    val line = spark.substring(0, spark.lastIndexOf('.'))
    val scalaVersion = scala.util.Properties.versionNumberString

    if (!SPARK_VERSION.startsWith(line + ".")) {
      s"this jar is for Spark $line, and this is Spark $SPARK_VERSION"
    } else if (!scalaVersion.startsWith(scalaLine + ".")) {
      s"this jar is for Scala $scalaLine, and this Spark has Scala $scalaVersion"
    } else if (SPARK_VERSION == spark && SPARK_REPO_URL.contains("apache/spark")) ""
    else Linkage.misfit()
  }
}
