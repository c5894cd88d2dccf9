"""Python UDFs that call libraries, and so do not compile. Each has a rewrite in rewrites/."""

import difflib
from datetime import date

from dateutil import parser
from packaging.version import InvalidVersion, Version
from pyspark.sql.functions import udf
from pyspark.sql.types import BooleanType, DateType, DoubleType
from scipy import stats


@udf(returnType=DateType())
def order_day(text: str | None) -> date | None:
    try:
        return parser.isoparse(text).date() if text else None
    except (ValueError, OverflowError):
        return None


@udf(returnType=BooleanType())
def is_supported(version: str | None) -> bool:
    try:
        return Version("2.1") <= Version(version or "") < Version("4")
    except InvalidVersion:
        return False


@udf(returnType=DoubleType())
def surprise(seen: int, expected: float) -> float:
    """The chance of more events than were seen."""
    return float(stats.poisson.sf(seen, expected))


@udf(returnType=DoubleType())
def likeness(typed: str, known: str) -> float:
    return difflib.SequenceMatcher(None, typed, known).ratio()
