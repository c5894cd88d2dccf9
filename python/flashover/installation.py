"""Where the jar, Spark and the run-time compilers are on this machine."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

# The older first, since a driver runs the code of an older NVRTC but not of a newer one.
_NVRTC_WHEELS = ("cuda_nvrtc/lib/libnvrtc.so.12", "cu13/lib/libnvrtc.so.13")


def jar_path() -> str:
    """The path of the plugin's jar, which holds the C library too."""
    jar = Path(__file__).resolve().with_name("flashover.jar")
    if not jar.is_file():
        raise FileNotFoundError(
            f"{jar} is missing: install Flashover with pip, or run scripts/build"
        )
    return str(jar)


def spark_home() -> Path:
    """The Spark that PySpark would start."""
    home = os.environ.get("SPARK_HOME") or _in_package("pyspark", ".")
    if not home:
        raise FileNotFoundError("Spark was not found: set SPARK_HOME, or pip install pyspark")
    return Path(home)


def compilers() -> dict[str, str]:
    """The library's `nvrtc` and `compiler` settings, where it could not find those by itself."""
    nvrtc = next(filter(None, (_in_package("nvidia", name) for name in _NVRTC_WHEELS)), None)
    zig = None if shutil.which("cc") else _in_package("ziglang", "zig")
    found = {
        "nvrtc": os.environ.get("FLASHOVER_NVRTC") or nvrtc,
        "compiler": os.environ.get("FLASHOVER_COMPILER") or (zig and f"{zig}\ncc"),
    }
    return {name: value for name, value in found.items() if value}


def _in_package(package: str, name: str) -> str | None:
    spec = find_spec(package)
    folders = (spec and spec.submodule_search_locations) or []
    paths = (Path(folder, name) for folder in folders)
    return next((str(path) for path in paths if path.exists()), None)
