package dev.flashover.describe

/** An expression of Flashover's own, which gives the `NAME` and options of its `call`. */
trait SelfDescribing {
  def describedName: String
  def describedOptions: String
}
