package dev.flashover.shuffle

import java.util.concurrent.ConcurrentHashMap

import scala.jdk.CollectionConverters._

import org.apache.spark.TaskContext
import org.apache.spark.api.plugin.PluginContext
import org.apache.spark.sql.execution.SQLExecution
import org.sparkproject.guava.cache.CacheBuilder

import dev.flashover.bridge.Library

/** An executor's side of the stored shuffles: what its tasks tell and ask the [[Directory]]. */
private[flashover] final class Store(context: PluginContext, wantsUcx: Boolean) {
  import Request._

  val executor: String = context.executorID
  private val isLocal = executor == "driver"
  private val addresses = new ConcurrentHashMap[String, Option[Array[Byte]]]

  /** By shuffle, map task, and the stage and attempt that asked. */
  private val found =
    CacheBuilder
      .newBuilder()
      .maximumSize(Store.MostRemembered)
      .build[(Int, Long, Int, Int), Option[Output]]()

  /** Starts UCX at first use. */
  lazy val isReachable: Boolean = isLocal || wantsUcx && {
    val served = Ucx.serve(context, ask(Secret))
    ask(served
      .fold[Request[Unit]](why => StopUsingUcx(s"on executor $executor, $why"), Join(executor, _)))
    served.isRight
  }

  /** Without a query, nobody could tell when the shuffle is idle. */
  def admitsMapTask(): Boolean = {
    val mayStore = isReachable && query.nonEmpty
    val (isOpen, unwanted) = ask(StartMap(executor))
    unwanted.foreach(Library.dropStored)
    mayStore && isOpen
  }

  def add(shuffle: Int, map: Long, output: Output): Unit = ask(Add(shuffle, map, query, output))

  /** Those of the map tasks that have stored output. */
  def find(shuffle: Int, maps: Seq[Long]): Map[Long, Output] = {
    val task = TaskContext.get()
    def key(map: Long) = (shuffle, map, task.stageId(), task.stageAttemptNumber())
    val known =
      if (isLocal) Map.empty[Long, Option[Output]]
      else {
        found
          .getAllPresent(maps.map(key).asJava)
          .asScala
          .map { case (key, output) => key._2 -> output }
          .toMap
      }
    val unknown = maps.filterNot(known.contains).toVector
    val answer =
      if (unknown.isEmpty) Map.empty[Long, Output] else ask(Find(shuffle, unknown, query))
    if (!isLocal) unknown.foreach(map => found.put(key(map), answer.get(map)))
    answer ++ known.collect { case (map, Some(output)) => map -> output }
  }

  /** Empty if UCX cannot be used. */
  def addressOf(peer: String): Array[Byte] = {
    val address =
      if (isReachable) addresses.computeIfAbsent(peer, _ => ask(AddressOf(peer))) else None
    address.getOrElse(Array.emptyByteArray)
  }

  /** One failure is a lost executor. If the stage's retry fails too, the cause may be UCX. */
  def noteFailure(why: String): Unit =
    if (!isLocal && TaskContext.get().stageAttemptNumber() > 0) ask(StopUsingUcx(why))

  private def query: Option[Long] =
    Option(TaskContext.get().getLocalProperty(SQLExecution.EXECUTION_ID_KEY)).map(_.toLong)

  private def ask[T](request: Request[T]): T =
    if (isLocal) Directory.current.answer(request).asInstanceOf[T]
    else fromBytes[T](context.ask(toBytes(request)))
}

private[flashover] object Store {
  private val MostRemembered = 200000

  /** Of the latest executor in this process. */
  @volatile var current: Store = _
}
