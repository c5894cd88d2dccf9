"""urllib.parse. Versions differ on odd URLs, even between patch releases, so those defer."""

import string
import urllib.parse
from typing import Any

from ..registry import builtin, defer, implements

_WITH_PARAMETERS = "".join(f":{scheme}:" for scheme in urllib.parse.uses_params)


@implements("urllib.parse.urlsplit")
def urlsplit(url: str) -> Any:
    """IPv6 addresses, hosts that are not ASCII, and stray spaces defer."""
    scheme, netloc, path, query, fragment = builtin("url.split")(url)
    return builtin("collections.namedtuple.new")(
        scheme=scheme, netloc=netloc, path=path, query=query, fragment=fragment
    )


@implements("urllib.parse.urlparse")
def urlparse(url: str) -> Any:
    """The result has its six fields, and hostname, port, username and password."""
    scheme, netloc, path, query, fragment = builtin("url.split")(url)
    params = ""
    if ";" in path and ":" + scheme + ":" in _WITH_PARAMETERS:
        at = path.find(";", path.rfind("/") + 1)
        if at >= 0:
            path, params = path[:at], path[at + 1 :]
    return builtin("collections.namedtuple.new")(
        scheme=scheme, netloc=netloc, path=path, params=params, query=query, fragment=fragment
    )


@implements("@record.hostname")
def hostname(self: Any) -> Any:
    return builtin("url.hostname")(self.netloc)


@implements("@record.port")
def port(self: Any) -> int | None:
    digits = self.netloc.rpartition("@")[2].partition(":")[2]
    if digits.strip(string.digits):
        defer()
    number = int(digits) if digits else None
    if number is not None and number > 0xFFFF:
        raise ValueError
    return number


@implements("@record.username")
def username(self: Any) -> Any:
    user, at, _ = self.netloc.rpartition("@")
    return user.partition(":")[0] if at else None


@implements("@record.password")
def password(self: Any) -> Any:
    _, colon, secret = self.netloc.rpartition("@")[0].partition(":")
    return secret if colon else None


@implements("urllib.parse.quote")
def quote(string: str | bytes, safe: str = "/") -> Any:
    """As UTF-8."""
    return builtin("percent.encode")(string, safe)


@implements("urllib.parse.quote_plus")
def quote_plus(string: str | bytes, safe: str = "") -> Any:
    """As UTF-8."""
    return quote(string, safe + " ").replace(" ", "+")


@implements("urllib.parse.urlencode")
def urlencode(query: dict[Any, Any]) -> str:
    """Of a dict, without doseq."""
    if not isinstance(query, dict):
        defer()
    return "&".join([_in_query(name) + "=" + _in_query(value) for name, value in query.items()])


def _in_query(value: Any) -> Any:
    if isinstance(value, bytes):
        defer()
    return quote_plus(str(value))


@implements("urllib.parse.unquote")
def unquote(string: str) -> Any:
    """As UTF-8."""
    if not isinstance(string, str):
        defer()
    return builtin("percent.decode")(string).decode(errors="replace") if "%" in string else string


@implements("urllib.parse.unquote_plus")
def unquote_plus(string: str) -> Any:
    """As UTF-8."""
    return unquote(string.replace("+", " "))


@implements("urllib.parse.parse_qsl")
def parse_qsl(qs: str, keep_blank_values: bool = False) -> list[tuple[str, str]]:
    """Takes keep_blank_values."""
    if not isinstance(qs, str):
        defer()
    pairs = []
    for field in qs.split("&"):
        name, _, value = field.partition("=")
        if value or (field and keep_blank_values):
            pairs.append((unquote_plus(name), unquote_plus(value)))
    return pairs


@implements("urllib.parse.parse_qs")
def parse_qs(qs: str, keep_blank_values: bool = False) -> dict[str, list[str]]:
    """Takes keep_blank_values."""
    values: dict[str, list[str]] = {}
    for name, value in parse_qsl(qs, keep_blank_values):
        values.setdefault(name, []).append(value)
    return values
