package org.apache.spark.sql.flashover

import java.io.InputStream

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.Path
import org.apache.hadoop.io.compress.CompressionCodec
import org.apache.spark.io.HadoopCodecStreams
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.csv.{CSVHeaderChecker, UnivocityParser}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.StructType

/** Spark's private parts for reading text files. */
object TextShim {
  def codecOf(path: Path, conf: Configuration): Option[CompressionCodec] =
    HadoopCodecStreams.getDecompressionCodec(conf, path)

  def linesUseCodecOf: Boolean = SQLConf.get.hadoopLineRecordReaderEnabled

  /** Takes the header from `lines`, and leaves the rest unread. */
  def checkHeader(
      lines: Iterator[String],
      parser: UnivocityParser,
      header: CSVHeaderChecker): Unit =
    UnivocityParser.parseIterator(lines, parser, header, new StructType)

  def parseStream(
      bytes: InputStream,
      parser: UnivocityParser,
      header: CSVHeaderChecker,
      schema: StructType
  ): Iterator[InternalRow] = UnivocityParser.parseStream(bytes, parser, header, schema)
}
