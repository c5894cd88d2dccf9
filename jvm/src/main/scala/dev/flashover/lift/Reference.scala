package dev.flashover.lift

import org.apache.xbean.asm9.Opcodes

/** Prints the tables of docs/jvm-library.md, from [[Library]] and [[Effects]]. */
object Reference {
  def main(arguments: Array[String]): Unit = {
    section("Methods that Flashover replaces", "Class", "Methods", replaced)
    val effects = Effects.Table.map { case (what, starts) =>
      s"It $what" -> starts.map(_.stripSuffix("."))
    }
    section("Calls that keep a function on Spark", "Reason", "Names that start with", effects)
    val unsupported = Seq("" -> Library.Unsupported.map(_.stripSuffix(".")))
    section("Classes that have only the methods above", "", "Names that start with", unsupported)
  }

  private def replaced: Seq[(String, Seq[String])] = {
    val own = Library.Models.map { case (name, module) =>
      name -> module.getClass
    } ++ Library.StandIns
    val methods = own.flatMap { case (name, ours) =>
      val real = Classes.of(Classes.load(name, getClass))
      val lineage =
        Iterator.iterate[Class[_]](ours)(_.getSuperclass).takeWhile(_.getPackage == ours.getPackage)
      val isModel = ours.getName.endsWith("$")
      val isMade = real.byName("<init>").exists(_.is(Opcodes.ACC_PUBLIC))
      lineage
        .flatMap(Classes.of(_).methods)
        .filter(own => own.is(Opcodes.ACC_PUBLIC) && !own.isStatic)
        .map(_.name)
        .collect {
          case _ if name.startsWith("scala.") && !isModel => name -> "all"
          case method if method == (if (isModel) "create" else "<init>") && isMade => name -> "new"
          case method if method != "<init>" && real.find(method, _ => true).nonEmpty =>
            name -> method.stripSuffix("$extension")
        }
    }
    methods.groupMap(_._1.stripSuffix("$"))(_._2).toSeq.sortBy(_._1).map { case (name, all) =>
      s"`$name`" -> (if (all.contains("all")) Nil else all.distinct.sorted)
    }
  }

  private def section(
      title: String,
      left: String,
      right: String,
      rows: Seq[(String, Seq[String])]): Unit = {
    println(s"\n## $title\n")
    if (left.nonEmpty) println(s"| $left | $right |\n| --- | --- |")
    for ((name, items) <- rows) {
      val listed =
        if (items.isEmpty) "The whole class" else items.map(item => s"`$item`").mkString(", ")
      println(if (left.isEmpty) s"$right $listed." else s"| $name | $listed |")
    }
  }
}
