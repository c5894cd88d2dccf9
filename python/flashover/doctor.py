"""`flashover doctor`: what this machine has, and how to get the rest."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from flashover.installation import LINES, compilers, jar_path, line_of, spark_home, spark_version
from flashover.library import Library


def doctor() -> int:
    """Prints the findings. Returns 0 if jobs will run on Flashover, on either device."""
    java = _show("Java", *_java())
    spark = _show("Spark", *_spark())
    library = Library()
    _show("Jar", True, jar_path())
    cpu = _device("CPU", library)
    gpu = _device("GPU", library)
    if not gpu:
        _show("NVRTC", *_nvrtc())

    if not (java and spark and (cpu or gpu)):
        print("\nFlashover cannot run here until the lines marked 'missing' are fixed.")
        return 1
    print(f"\nFlashover will run on the {'GPU' if gpu else 'CPU'}.")
    return 0


def _show(subject: str, found: bool, text: str) -> bool:
    margin = f"{subject:12}{'ok' if found else 'missing':9}"
    print(margin + text.strip().replace("\n", "\n" + " " * len(margin)), flush=True)
    return found


def _java() -> tuple[bool, str]:
    oldest = 8 if (spark_version() or "").startswith("3.") else 17
    fix = f"Install a JDK, version {oldest} or later, and set JAVA_HOME."
    home = os.environ.get("JAVA_HOME")
    wanted = str(Path(home, "bin/java")) if home else "java"
    java = shutil.which(wanted)
    if not java:
        return False, f"{wanted} was not found. {fix}"
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "((?:1\.)?(\d+)[^"]*)"', banner)
    if not version:
        return False, f"{java} does not start: {banner.strip()}\n{fix}"
    if int(version[2]) < oldest:
        return False, f"{java} is version {version[1]}. {fix}"
    return True, f"{version[1]}, {java}"


def _spark() -> tuple[bool, str]:
    first, *_, last = LINES
    fix = f"Run pip install 'pyspark=={last}.*', or point SPARK_HOME at Spark {first} to {last}."
    try:
        home = spark_home()
    except FileNotFoundError:
        return False, f"Spark was not found. {fix}"
    version = spark_version()
    if not version:
        return False, f"{home} holds no Spark. {fix}"
    if line_of(version) not in LINES:
        return False, f"{home} is Spark {version}, which Flashover does not support. {fix}"
    return True, f"{version}, {home}"


def _device(name: str, library: Library) -> bool:
    if not _show(name, *library.probe(name.lower())):
        return False
    works, failure = library.self_test(name.lower())
    return _show(f"{name} kernel", works, "compiled, ran and was right" if works else failure)


def _nvrtc() -> tuple[bool, str]:
    if path := compilers().get("nvrtc"):
        return Path(path).is_file(), path
    return False, (
        "A GPU needs NVRTC, from the CUDA toolkit or a wheel. Run pip install nvidia-cuda-nvrtc,\n"
        "or nvidia-cuda-nvrtc-cu12 if nvidia-smi shows CUDA 12."
    )
