"""The requests that make_data.py builds log lines from: an access log's, or made-up ones."""

import gzip
import random
import re
from pathlib import Path
from typing import NamedTuple

LINE = re.compile(r'\S+ \S+ \S+ \[[^\]]+\] ("[^"]*" \d{3}) (\S+) (.*)')

SECTIONS = ["articles", "images", "projects", "downloads", "talks", "tags", "api/v2"]
WORDS = ["kernel", "harbour", "parquet", "orchard", "shuffle", "lantern", "stream", "meadow"]
ENDINGS = [".html", ".png", ".css", ".js", "/", ".tar.gz", "?page=2"]
GONE = ["/favicon.png", "/admin/login.php", "/old/index.html", "/feed.xml", "/images/logo.gif"]
AGENTS = [
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/126.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (compatible; ExampleBot/2.1; +https://example.org/bot.html)",
    "curl/8.5.0",
]


class Request(NamedTuple):
    request_and_status: str
    size: str
    referrer_and_agent: str


def read_requests(access_log: Path) -> list[Request]:
    """From a log in Apache's combined format, gzipped if its name says so."""
    opener = gzip.open if access_log.suffix == ".gz" else open
    with opener(access_log, "rt", errors="replace") as file:
        requests = [Request(*match.groups()) for line in file if (match := LINE.match(line))]
    if not requests:
        raise ValueError(f"{access_log} has no line in Apache's combined format")
    return requests


def invent_requests(count: int = 10_000) -> list[Request]:
    rng = random.Random(0)

    def page() -> str:
        name = "-".join(rng.sample(WORDS, rng.randint(1, 3)))
        return f"/{rng.choice(SECTIONS)}/{name}{rng.choice(ENDINGS)}"

    def request() -> Request:
        [method] = rng.choices(["GET", "POST", "PUT"], [95, 4, 1])
        [version] = rng.choices(["1.1", "1.0"], [93, 7])
        [status] = rng.choices([200, 304, 404, 301, 500], [89, 5, 3, 2, 1])
        [gone] = rng.choices(GONE, [16, 8, 4, 2, 1])
        path = gone if status == 404 and rng.random() < 0.6 else page()
        referrer = rng.choice(["-", f"https://www.example.org{page()}"])
        return Request(
            f'"{method} {path} HTTP/{version}" {status}',
            "-" if status == 304 else "0",
            f'"{referrer}" "{rng.choice(AGENTS)}"',
        )

    return [request() for _ in range(count)]
