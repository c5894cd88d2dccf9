"""What a report is made of. The terminal shows some of these blocks, and the HTML page all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flashover.insight.native import Json


@dataclass
class Heading:
    text: str


@dataclass
class Note:
    text: str
    label: str = ""


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    in_terminal: int = 0  # how many of the rows; the page folds a table that shows none


@dataclass
class Bars:
    """Each bar is a name, and milliseconds by kind."""

    title: str
    bars: Sequence[tuple[str, Mapping[str, float]]]


@dataclass
class Plans:
    title: str
    queries: Sequence[Json]


@dataclass
class Power:
    """Each line is a name, and watts by seconds."""

    title: str
    lines: Mapping[str, Sequence[Sequence[float]]]


Block = Heading | Note | Table | Bars | Plans | Power


class Report(NamedTuple):
    title: str
    data: Json
    blocks: list[Block]
    records: list[Json]  # the rows of the CSV
