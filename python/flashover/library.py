"""The C library's checks of a device and table of functions (src/api/flashover.h), without Java."""

import ctypes
import platform
import tempfile
import zipfile
from typing import NamedTuple

from .installation import compilers, jar_path


class Report(ctypes.Structure):
    _fields_ = (("text", ctypes.c_void_p), ("size", ctypes.c_size_t))

    def take(self, library: ctypes.CDLL) -> str:
        return self.take_bytes(library).decode(errors="replace")

    def take_bytes(self, library: ctypes.CDLL) -> bytes:
        taken = ctypes.string_at(self.text, self.size) if self.size else b""
        library.fo_report_release(ctypes.byref(self))
        return taken


def load() -> ctypes.CDLL:
    """The copy in the jar, which on an executor is where this module itself comes from."""
    path = getattr(__spec__.loader, "archive", None) if __package__ == "flashover_jar" else None
    name = f"dev/flashover/linux-{platform.machine()}/libflashover.so"
    with zipfile.ZipFile(path or jar_path()) as jar, tempfile.TemporaryDirectory() as folder:
        if name not in jar.namelist():
            raise FileNotFoundError(f"{jar.filename} has no library for {platform.machine()}")
        return ctypes.CDLL(jar.extract(name, folder))


class Function(NamedTuple):
    """One form of a SQL function that compiles."""

    family: str
    name: str
    arguments: str
    result: str
    summary: str


class Library:
    def __init__(self) -> None:
        """With the settings that a session would give it."""
        self._c = load()
        for setting, value in compilers().items():
            self._call("fo_configure", setting, value)

    def probe(self, device: str) -> tuple[bool, str]:
        """Whether the device and its compiler are there, and what was found or is missing."""
        return self._call("fo_probe", device)

    def self_test(self, device: str) -> tuple[bool, str]:
        """Whether a kernel compiles and gives the right answer there, and if not, why."""
        return self._call("fo_self_test", device)

    def functions(self) -> list[Function]:
        listed, text = self._call("fo_list_functions")
        if not listed:
            raise RuntimeError(text)
        return [Function(*line.split("\t")) for line in text.splitlines()]

    def _call(self, function: str, *texts: str) -> tuple[bool, str]:
        report = Report()
        status = self._c[function](*(text.encode() for text in texts), ctypes.byref(report))
        return status == 0, report.take(self._c)
