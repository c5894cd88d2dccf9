package org.apache.spark.sql.flashover

import java.io.DataOutput

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.io.{Text, WritableUtils}
import org.apache.spark.util.KnownSizeEstimation

/**
 * A copy that is quick to broadcast, as every scan does. Hadoop would start a gzip stream for each
 * of a thousand properties, only to say which file set it, and Spark would visit each to size it.
 */
final class QuickConfiguration(original: Configuration)
    extends Configuration(original)
    with KnownSizeEstimation {

  override def write(out: DataOutput): Unit = {
    val properties = getProps.entrySet.toArray(Array.empty[java.util.Map.Entry[AnyRef, AnyRef]])
    WritableUtils.writeVInt(out, properties.length)
    for (property <- properties) {
      Text.writeString(out, property.getKey.toString)
      Text.writeString(out, property.getValue.toString)
      WritableUtils.writeCompressedStringArray(out, null)
    }
  }

  override def estimatedSize: Long = size * QuickConfiguration.BytesPerProperty
}

private object QuickConfiguration {
  private val BytesPerProperty = 256L
}
