"""The Spark settings that turn Flashover on without losing any of the user's."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flashover.installation import compilers, jar_path, spark_home, ucx_wheel
from flashover.properties import parse_properties

PLUGIN = "dev.flashover.SQLPlugin"
PLUGINS = "spark.plugins"
# A job's own spark.plugins adds to this list, and so cannot drop what is in it.
DEFAULT_PLUGINS = f"{PLUGINS}.defaultList"
JARS = "spark.jars"
CLASS_PATH = "spark.driver.extraClassPath"

# Every other option of spark-submit takes a value.
_SWITCHES = {
    *("--help", "-h", "--verbose", "-v", "--version"),
    *("--load-spark-defaults", "--supervise", "--usage-error"),
}


def extended(current: Mapping[str, str], key: str, separator: str, item: str) -> str:
    """The list that the setting `key` holds, with `item` in it."""
    items = [part.strip() for part in current.get(key, "").split(separator) if part.strip()]
    return separator.join(items if item in items else [*items, item])


def with_flashover(current: Mapping[str, str]) -> dict[str, str]:
    """The settings to change, given those that Spark would otherwise start with."""
    ours = {f"spark.flashover.{name}": value for name, value in compilers().items()}
    if "spark.flashover.ucx" in current and (library := ucx_wheel()):
        ours["spark.flashover.libucp"] = library
    return {
        PLUGINS: extended(current, PLUGINS, ",", PLUGIN),
        JARS: extended(current, JARS, ",", jar_path()),  # which is how executors get it
        CLASS_PATH: extended(current, CLASS_PATH, os.pathsep, jar_path()),
        **{key: value for key, value in ours.items() if key not in current},
    }


@dataclass(frozen=True)
class SubmitArguments:
    """A command line of spark-submit, split where Spark splits it."""

    options: list[tuple[str, str]]
    head: list[str]  # the options, as they were written
    application: list[str]  # the script or jar, and its own arguments

    @staticmethod
    def parse(words: Sequence[str]) -> "SubmitArguments":
        options = []
        at = 0
        while at < len(words) and words[at].startswith("-"):
            name, equals, value = words[at].partition("=")
            if not equals and name not in _SWITCHES:
                if at + 1 == len(words):
                    break  # Spark reports the missing value
                at += 1
                value = words[at]
            options.append((name, value))
            at += 1
        return SubmitArguments(options, list(words[:at]), list(words[at:]))

    def settings(self) -> dict[str, str]:
        """What Spark would start with, from these options and its properties files."""
        settings: dict[str, str] = {}
        for file in self._properties_files():
            settings |= parse_properties(file.read_text(encoding="utf-8", errors="replace"))
        for name, value in self.options:
            if name in ("--conf", "-c"):
                key, _, setting = value.partition("=")
                settings[key] = setting
            elif name == "--driver-class-path":
                settings[CLASS_PATH] = value
        if jars := dict(self.options).get("--jars"):  # which beats --conf, wherever it stands
            settings[JARS] = jars
        return settings

    def _properties_files(self) -> list[Path]:
        """In order of rising precedence."""
        given = dict(self.options)
        files = []
        if "--properties-file" not in given or "--load-spark-defaults" in given:
            folder = os.environ.get("SPARK_CONF_DIR") or spark_home() / "conf"
            files.append(Path(folder, "spark-defaults.conf"))
        if "--properties-file" in given:
            files.append(Path(given["--properties-file"]))
        return [file for file in files if file.is_file()]
