"""The child's Spark session, and the tables and time zones that its queries run on."""

import functools
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession, types
from pyspark.sql import functions as F

from flashover.insight.native import InsightError, Json
from flashover.library import Library
from flashover.rewrites.folder import DEVICES, Rewrite
from flashover.session import configure
from flashover.testing import settings

Row = tuple[Any, ...]

NUMBER = "flashover_row"

_SETTINGS: dict[str, Any] = {
    "spark.api.mode": "classic",
    "spark.driver.memory": "1g",
    "spark.eventLog.enabled": False,
    "spark.flashover.enabled": False,
    "spark.flashover.hostMemory": "1g",
    "spark.flashover.minInputBytes": 0,
    "spark.sql.adaptive.enabled": False,
    "spark.sql.ansi.enabled": True,
    "spark.sql.extensions": "dev.flashover.rewrite.trial.TrialFunctions",
    "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.shuffle.partitions": 1,
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
}
_EXCEPTION = re.compile(r"^(?:: |Caused by: )?[\w.$]*(?:Exception|Error|Unsupported): (.+)", re.M)


def cause_of(error: Exception) -> str:
    """The line of one of Spark's errors that says what went wrong."""
    found = _EXCEPTION.findall(str(error))
    return str(found[-1] if found else str(error).strip().partition("\n")[0] or repr(error))[:500]


class Bench:
    def __init__(self, scratch: Path, jars: Sequence[str], say: Callable[[str], None]) -> None:
        self.say = say
        self._scratch, self._jars, self._numbers = scratch, jars, count()

    @functools.cached_property
    def spark(self) -> SparkSession:
        self.say("starting Spark")
        for kind in (types.DateType, types.TimestampType, types.TimestampNTZType):
            _keep_any_year(kind)
        files = f"-XX:ErrorFile={self._scratch}/crash -Djava.io.tmpdir={self._scratch}"
        own = {
            "spark.driver.extraClassPath": os.pathsep.join(self._jars),
            "spark.driver.extraJavaOptions": files,
            "spark.sql.warehouse.dir": str(self._scratch / "warehouse"),
        }
        builder = SparkSession.builder.master("local[*]").config(map=_SETTINGS | own)
        spark = configure(builder).getOrCreate()
        spark.sparkContext.setLogLevel("OFF")
        return spark

    @property
    def jvm(self) -> Any:
        return self.spark._jvm

    @functools.cached_property
    def devices(self) -> dict[str, tuple[bool, str]]:
        """Whether each is there, and what it is or why not."""
        library = Library()
        return {device: library.probe(device) for device in DEVICES}

    def is_alive(self) -> bool:
        try:
            return "spark" in vars(self) and bool(self.jvm.java.lang.System.nanoTime())
        except Exception:
            return False

    def schema(self, arguments: str) -> types.StructType:
        parsed = self.parse(arguments, "the arguments")
        if not isinstance(parsed, types.StructType) or not parsed.fields:
            raise InsightError(f"the arguments need names, as in 'a int, b string': {arguments}")
        if len({name.lower() for name in parsed.names}) < len(parsed.fields):
            raise InsightError(f"two arguments have one name: {arguments}")
        return parsed

    def parse(self, text: str, what: str) -> types.DataType:
        try:
            parsed = self.jvm.org.apache.spark.sql.types.DataType.fromDDL(text)
        except Exception as error:
            raise InsightError(f"{what}, {text!r}, cannot be read: {cause_of(error)}") from None
        return types._parse_datatype_json_string(parsed.json())

    def use_zone(self, zone: str) -> None:
        """For SQL, the JVM and the Python workers. This process stays in UTC."""
        zones = self.jvm.java.util.TimeZone
        zones.setDefault(zones.getTimeZone(zone))
        self.spark.conf.set("spark.sql.session.timeZone", zone)
        self.spark.sparkContext.environment["TZ"] = zone

    def table(self, rows: Sequence[Row], schema: types.StructType) -> DataFrame:
        """With each row's NUMBER first."""
        numbered = types.StructType([types.StructField(NUMBER, types.LongType()), *schema])
        data = self.spark.sparkContext.parallelize([(at, *row) for at, row in enumerate(rows)], 1)
        return self.stored(self.spark.createDataFrame(data, numbered, verifySchema=False))

    def stored(self, frame: DataFrame, **options: Any) -> DataFrame:
        path = str(self._scratch / "tables" / str(next(self._numbers)))
        frame.write.options(**options).parquet(path)
        return self.spark.read.schema(frame.schema).parquet(path)

    def linked(self, path: Path) -> str:
        """A plain name for it. Spark takes some names for patterns, and skips others."""
        link = self._scratch / f"link{next(self._numbers)}"
        link.symlink_to(path.resolve())
        return f"file:{link}"

    @functools.cached_property
    def empty_folder(self) -> str:
        (self._scratch / "empty").mkdir()
        return str(self._scratch / "empty")

    def repeated(self, table: DataFrame, times: int, parts: int) -> DataFrame:
        turns = self.spark.range(times, numPartitions=parts).select()
        return self.stored(turns.crossJoin(F.broadcast(table)))

    def clear(self) -> None:
        shutil.rmtree(self._scratch / "tables", ignore_errors=True)

    def on(self, device: str) -> Any:
        return settings(
            self.spark, {"spark.flashover.enabled": True, "spark.flashover.device": device}
        )

    @contextmanager
    def trying(self, rewrite: Rewrite, identity: Json, device: str) -> Iterator[None]:
        """Has the plugin use `rewrite`. Raises UnusedError if it would not, or stopped."""
        trial = self.jvm.dev.flashover.rewrite.trial.Trial
        fields = rewrite.terms | {"original": identity, "devices": [device]}
        trial.begin(json.dumps(fields), rewrite.source)
        try:
            with self.on(device):
                yield
        finally:
            faults = trial.end()
        if faults:
            raise UnusedError(faults)


class UnusedError(InsightError):
    """The plugin left a candidate aside."""


def quoted_names(schema: types.StructType) -> list[str]:
    return ["`" + name.replace("`", "``") + "`" for name in schema.names]


def columns(schema: types.StructType) -> list[Column]:
    return [F.col(name) for name in quoted_names(schema)]


def _keep_any_year(kind: Any) -> None:
    """A candidate may give a date that Python has no value for."""
    convert = kind.fromInternal

    def lenient(self: Any, value: int) -> Any:
        try:
            return convert(self, value)
        except (ValueError, OverflowError, OSError):
            return f"{kind.typeName()} outside the years 1 to 9999 ({value})"

    kind.fromInternal = lenient
