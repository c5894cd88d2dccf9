package dev.flashover.compare

import java.net.URI
import java.util.EnumSet
import java.util.concurrent.ConcurrentHashMap

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs._
import org.apache.hadoop.fs.permission.FsPermission
import org.apache.hadoop.util.Progressable
import org.apache.spark.SparkConf

/**
 * A Hadoop file system that refuses to change files. It catches what is no SQL command: an RDD's
 * `saveAs...`, a checkpoint, and the delete with which a model's `overwrite().save` begins.
 */
trait ReadOnlyFiles extends FilterFileSystem {
  import ReadOnlyFiles._

  private def check(verb: String, path: Path): Unit = {
    val whole = makeQualified(path).toUri.getPath + "/"
    val isSparks = whole.contains("/.sparkStaging/") || whole.startsWith(getConf.get(LogKey, "\n"))
    if (!isSparks) WriteWatcher.refuse(s"$verb $path")
  }

  override def create(
      path: Path,
      mode: FsPermission,
      replaces: Boolean,
      buffer: Int,
      copies: Short,
      block: Long,
      progress: Progressable): FSDataOutputStream = {
    check("a write to", path)
    super.create(path, mode, replaces, buffer, copies, block, progress)
  }

  override def create(
      path: Path,
      mode: FsPermission,
      flags: EnumSet[CreateFlag],
      buffer: Int,
      copies: Short,
      block: Long,
      progress: Progressable,
      sums: Options.ChecksumOpt): FSDataOutputStream = {
    check("a write to", path)
    super.create(path, mode, flags, buffer, copies, block, progress, sums)
  }

  override def append(path: Path, buffer: Int, progress: Progressable): FSDataOutputStream = {
    check("a write to", path)
    super.append(path, buffer, progress)
  }

  override def rename(from: Path, to: Path): Boolean = {
    check("a move of", from)
    super.rename(from, to)
  }

  override def delete(path: Path, recursively: Boolean): Boolean = {
    if (!madeFolders.contains(makeQualified(path)) && exists(path)) check("a delete of", path)
    super.delete(path, recursively)
  }

  override def mkdirs(path: Path): Boolean = makingFolder(path)(super.mkdirs(path))

  override def mkdirs(path: Path, mode: FsPermission): Boolean =
    makingFolder(path)(super.mkdirs(path, mode))

  /** A catalog makes empty folders even for a job that only reads, and Hive removes its own. */
  private def makingFolder(path: Path)(make: => Boolean): Boolean = {
    if (OutputFolders.exists(path.toString.split('/').contains)) check("a write to", path)
    if (!exists(path)) madeFolders.add(makeQualified(path))
    make
  }
}

/** Hadoop casts the file system of `file:` to this class. */
final class ReadOnlyLocalFiles extends LocalFileSystem with ReadOnlyFiles

final class ReadOnlyRemoteFiles extends FilterFileSystem with ReadOnlyFiles {
  override def getScheme: String = fs.getUri.getScheme

  override def initialize(uri: URI, conf: Configuration): Unit = {
    fs = FileSystem.get(uri, ReadOnlyFiles.without(uri.getScheme, conf))
    super.initialize(uri, conf)
  }

  /** The wrapped one is shared, through Hadoop's cache. */
  override def close(): Unit = ()
}

private object ReadOnlyFiles {
  private val Schemes = "file hdfs viewfs webhdfs s3 s3a s3n gs abfs abfss wasb wasbs adl oss dbfs"
  private val Implementation = """fs\.([^.]+)\.impl""".r
  private val OutputFolders = Seq("_temporary", "_spark_metadata")
  private val LogKey = "flashover.compare.eventLog"
  private val madeFolders = ConcurrentHashMap.newKeySet[Path]()

  def install(hadoop: Configuration, spark: SparkConf): Unit = {
    for (folder <- spark.getOption("spark.eventLog.dir")) {
      hadoop.set(LogKey, new Path(folder).toUri.getPath + "/")
    }
    val configured =
      spark.getAllWithPrefix("spark.hadoop.").collect { case (Implementation(scheme), _) => scheme }
    for (scheme <- (Schemes.split(' ') ++ configured).distinct) {
      val guard =
        if (scheme == "file") classOf[ReadOnlyLocalFiles] else classOf[ReadOnlyRemoteFiles]
      Option(hadoop.get(s"fs.$scheme.impl")).foreach(hadoop.set(originalKey(scheme), _))
      hadoop.set(s"fs.$scheme.impl", guard.getName)
      // The cache may already hold one that is not guarded.
      hadoop.setBoolean(s"fs.$scheme.impl.disable.cache", true)
    }
  }

  def without(scheme: String, guarded: Configuration): Configuration = {
    val plain = new Configuration(guarded)
    Seq(s"fs.$scheme.impl", s"fs.$scheme.impl.disable.cache").foreach(plain.unset)
    Option(guarded.get(originalKey(scheme))).foreach(plain.set(s"fs.$scheme.impl", _))
    plain
  }

  private def originalKey(scheme: String) = s"flashover.compare.original.$scheme"
}
