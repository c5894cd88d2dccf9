package dev.flashover

import java.io.File

import org.apache.spark.{SparkConf, SparkFiles}
import org.apache.spark.sql.flashover.Shim

/** The compilers of `flashover pack-compilers`, where `--archives` has unpacked them. */
private object PackedCompilers {
  private val Folder = "flashover-compilers"

  /** The settings of `fo_configure`, with these for a compiler that is not named, or is not here. */
  def fillIn(settings: Map[String, String], conf: SparkConf): Map[String, String] =
    settings ++ forLibrary(conf).filter { case (name, _) =>
      val program = settings(name).takeWhile(_ != '\n')
      program.isEmpty || program.startsWith("/") && !new File(program).exists
    }

  private def forLibrary(conf: SparkConf): Seq[(String, String)] = find.toSeq.flatMap { packed =>
    val zig = Some(new File(packed, "zig/zig")).filter(_.isFile).map { program =>
      // A container's home may be missing or read-only.
      val cache = s"${Shim.localFolders(conf).head}/zig"
      "compiler" -> s"env\nZIG_GLOBAL_CACHE_DIR=$cache\nZIG_LOCAL_CACHE_DIR=$cache\n$program\ncc"
    }
    zig ++ children(new File(packed, "nvrtc"))
      .find(_.getName.startsWith("libnvrtc.so"))
      .map("nvrtc" -> _.getPath)
  }

  /** An archive is a folder of any name, among Spark's files or, on YARN, in the working folder. */
  private def find: Option[File] = {
    val places = SparkFiles.getRootDirectory() +: sys.env.get("CONTAINER_ID").map(_ => ".").toSeq
    places
      .flatMap(place => children(new File(place).getAbsoluteFile))
      .map(new File(_, Folder))
      .find(_.isDirectory)
  }

  private def children(folder: File): Seq[File] =
    Option(folder.listFiles).fold(Seq.empty[File])(_.toSeq)
}
