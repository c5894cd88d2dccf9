"""Compiles Scala and Java sources against Spark, with the Scala compiler that Spark ships."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pyspark

SPARK = f"{Path(pyspark.__file__).with_name('jars')}/*"
# Another folder can carry the jars to a machine that has no compiler.
JARS = Path(os.environ.get("FLASHOVER_JARS", Path(__file__).resolve().parents[1] / "build/jars"))


def compiled(sources: Sequence[Path], against: Sequence[str] = ()) -> Path:
    """A jar of the sources' classes, made once. The Java sources do not see the Scala ones."""
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    jar = JARS / f"{sources[0].stem}-{pyspark.__version__}-{digest[:12]}.jar"
    if jar.exists():
        return jar
    path = ":".join([SPARK, *against])
    compilers = {
        ".java": ["javac", "-cp", path, "-proc:none"],
        ".scala": ["java", "-XX:TieredStopAtLevel=1", "-cp", path, "scala.tools.nsc.Main"],
    }
    JARS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as classes:
        for suffix, compiler in compilers.items():
            if files := [str(source) for source in sources if source.suffix == suffix]:
                options = ["-usejavacp"] * (suffix == ".scala") + ["-nowarn", "-encoding", "UTF-8"]
                subprocess.run([*compiler, *options, "-d", classes, *files], check=True)
        unfinished = jar.with_suffix(f".{os.getpid()}")
        subprocess.run(["jar", "cf", unfinished, "-C", classes, "."], check=True)
        return unfinished.replace(jar)
