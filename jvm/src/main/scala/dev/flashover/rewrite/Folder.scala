package dev.flashover.rewrite

import java.io.File
import java.nio.charset.StandardCharsets.UTF_8
import java.nio.file.Files

import scala.util.control.NonFatal

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.commons.codec.digest.DigestUtils

import dev.flashover.Log

/** Reads the accepted rewrites in the driver's folder. One that cannot be read is a warning. */
private object Folder {
  private val Acceptance = "accepted.json"
  private val MaxFileBytes = 4L << 20

  private var last: Option[((File, Long), Seq[Rewrite])] = None

  /** `flashover migrate accept` touches the folder, so a running session sees the change. */
  def read(path: String): Seq[Rewrite] = synchronized {
    val folder = new File(path.replaceFirst("^file:(//)?", "")).getAbsoluteFile
    val key = (folder, folder.lastModified)
    last = last.filter(_._1 == key).orElse(Some(key -> all(folder)))
    last.get._2
  }

  private def all(folder: File): Seq[Rewrite] = {
    if (!folder.isDirectory) {
      Log.warnOnce(s"spark.flashover.rewrites names $folder, which is no folder of the driver's")
    }
    val places = folder +: Option(folder.listFiles).toSeq.flatMap(_.toSeq).sorted
    places.filter(new File(_, Acceptance).isFile).flatMap { place =>
      try Some(accepted(place))
      catch {
        case NonFatal(why) =>
          Log.warnOnce(s"Flashover ignores the rewrite in $place: ${why.getMessage}")
          None
      }
    }
  }

  private def accepted(place: File): Rewrite = {
    val fields = new ObjectMapper().readTree(bytes(new File(place, Acceptance)))
    def field(key: String) = Rewrite.text(fields, key)
    if (fields.path("format").asInt != Rewrite.Format) {
      fail(s"its format is not ${Rewrite.Format}, so it needs a later Flashover")
    }
    val file = Rewrite.Files.getOrElse(field("kind"), fail(s"its kind is ${field("kind")}"))
    // Git and editors change these two, and no compiler minds.
    val source =
      new String(bytes(new File(place, file)), UTF_8).stripPrefix("\ufeff").replace("\r\n", "\n")
    if (DigestUtils.sha256Hex(source) != field("sha256")) {
      fail(s"$file has changed since it was accepted")
    }
    val note = s"$file, sha256 ${field("sha256").take(12)}, accepted by ${field("accepted_by")}"
    Rewrite(place.getName, fields, source, note)
  }

  private def bytes(file: File): Array[Byte] =
    if (!file.isFile) fail(s"it has no ${file.getName}")
    else if (file.length > MaxFileBytes) fail(s"${file.getName} is over ${MaxFileBytes >> 20} MB")
    else Files.readAllBytes(file.toPath)

  private def fail(why: String): Nothing = throw new IllegalArgumentException(why)
}
