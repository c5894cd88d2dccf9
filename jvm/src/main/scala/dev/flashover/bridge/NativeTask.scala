package dev.flashover.bridge

import java.util.concurrent.ConcurrentHashMap

import scala.collection.mutable

import org.apache.spark.TaskContext
import org.apache.spark.sql.flashover.Shim

/**
 * The C side of one Spark task. It closes, with its operators, when the task completes.
 *
 * Spark feeds scripts and some Python workers from a second thread, which can outlive the task. So
 * every call into C holds this object's lock, and checks that its operator is still open.
 */
private[bridge] final class NativeTask private (context: TaskContext, device: String) {
  private var handle = Library.native.openTask(Native.encode(device))
  private val operators = mutable.LinkedHashSet.empty[Operator]

  def throwIfKilled(): Unit = Shim.throwIfKilled(context)

  def open(description: String, metrics: OperatorMetrics): Operator = synchronized {
    if (handle == 0) throw new IllegalStateException("The Flashover task has ended")
    val opened = Library.native.open(handle, Native.encode(description))
    val operator = new Operator(this, opened, metrics)
    operators += operator
    operator
  }

  def forget(operator: Operator): Unit = operators -= operator

  private def close(): Unit = synchronized {
    operators.toList.reverse.foreach(_.close())
    Library.native.closeTask(handle)
    handle = 0
  }
}

private[bridge] object NativeTask {
  private val running = new ConcurrentHashMap[TaskContext, NativeTask]

  /** The calling Spark task's own. Its first operator chooses the device. */
  def current(deviceSetting: String): NativeTask = {
    val context = TaskContext.get()
    if (context == null || context.isCompleted()) {
      throw new IllegalStateException("Flashover's operators run only inside a Spark task")
    }
    Option(running.get(context)).getOrElse {
      val task = new NativeTask(context, Devices.forTask(deviceSetting))
      running.put(context, task)
      context.addTaskCompletionListener[Unit] { _ =>
        running.remove(context)
        task.close()
      }
      task
    }
  }
}
