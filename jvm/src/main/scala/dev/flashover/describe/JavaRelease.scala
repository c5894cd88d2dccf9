package dev.flashover.describe

/** The Java that is running. Kernels follow Java 17 and later, where releases differ. */
private[flashover] object JavaRelease {
  val number: Int = sys.props("java.specification.version").stripPrefix("1.").toInt

  /** A part of a regular expression, as what finds it, and the release that gave it its meaning. */
  private val ChangedSyntax = Seq(
    ("a class inside a negated class", """\[\^\]?(?:\\.|[^\[\]\\&]|&(?!&))*+[\[&]""", 9),
    ("\\R", """\\R""", 9),
    (
      "a class of one case under (?i)",
      """^(?=.*\(\?[a-zA-Z]*i).*\\[pP]\{(?:Lower|Upper|Ll|Lu)""",
      15),
    ("a character beyond U+FFFF by its number", """\\x\{\p{XDigit}{4}|\\[u][dD][89a-fA-F]""", 16)
  ).collect { case (what, finder, since) if number < since => what -> s"(?s)$finder".r }

  /** Why this Java may answer otherwise than `src/regex`. */
  def doubtAbout(regex: String): Option[String] = ChangedSyntax.collectFirst {
    case (what, finder) if finder.findFirstIn(regex).nonEmpty =>
      s"a regular expression has $what, which Java $number reads in its own way"
  }
}
