"""Where the jar, Spark and the run-time compilers are on this machine."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

LINES = ("3.4", "3.5", "4.0", "4.1", "4.2", "4.3")

_JARS = Path(__file__).resolve().with_name("jars")
_JAR = "flashover-spark"
# The older first, since a driver runs the code of an older NVRTC but not of a newer one.
_NVRTC_WHEELS = ("cuda_nvrtc/lib/libnvrtc.so.12", "cu13/lib/libnvrtc.so.13")


def jar_path(line: str | None = None) -> str:
    """The path of the plugin's jar, which holds the C library too.

    line: of Spark, such as "3.5". By default it is that of the Spark that PySpark would start.
    """
    jars = {jar.stem.removeprefix(_JAR): jar for jar in _JARS.glob(f"{_JAR}*.jar")}
    if line and line not in LINES:
        raise ValueError(f"there is no jar for Spark {line!r}, only for {LINES}")
    line = line or line_of(spark_version() or "")
    if line not in LINES:  # any jar has the library, and tells such a Spark that it stands aside
        line = min(jars, default=LINES[0])
    if line not in jars:
        raise FileNotFoundError(
            f"{_JARS} has no jar for Spark {line}: "
            f"install Flashover with pip, or run scripts/build {line}"
        )
    return str(jars[line])


def line_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


def spark_version() -> str | None:
    """Of the Spark that PySpark would start, if there is one."""
    home = _home()
    core = home and next(Path(home).glob("jars/spark-core_*.jar"), None)
    return core.stem.split("-", 2)[2] if core else None


def spark_home() -> Path:
    """The Spark that PySpark would start."""
    home = _home()
    if not home:
        raise FileNotFoundError("Spark was not found: set SPARK_HOME, or pip install pyspark")
    return Path(home)


def compilers() -> dict[str, str]:
    """The library's `nvrtc` and `compiler` settings, where it could not find those by itself."""
    zig = None if shutil.which("cc") else zig_wheel()
    found = {
        "nvrtc": os.environ.get("FLASHOVER_NVRTC") or nvrtc_wheel(),
        "compiler": os.environ.get("FLASHOVER_COMPILER") or (zig and f"{zig}\ncc"),
    }
    return {name: value for name, value in found.items() if value}


def nvrtc_wheel() -> str | None:
    return next(filter(None, (_in_package("nvidia", name) for name in _NVRTC_WHEELS)), None)


def zig_wheel() -> str | None:
    return _in_package("ziglang", "zig")


def ucx_wheel() -> str | None:
    return _in_package("libucx", "lib/libucp.so.0")


def _home() -> str | None:
    return os.environ.get("SPARK_HOME") or _in_package("pyspark", ".")


def _in_package(package: str, name: str) -> str | None:
    spec = find_spec(package)
    folders = (spec and spec.submodule_search_locations) or []
    paths = (Path(folder, name) for folder in folders)
    return next((str(path) for path in paths if path.exists()), None)
