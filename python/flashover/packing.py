"""`flashover pack-compilers`: both compilers in one archive, for executors that have neither."""

import re
import tarfile
from pathlib import Path

from flashover.installation import nvrtc_wheel, zig_wheel

_FOLDER = "flashover-compilers"  # which PackedCompilers.scala looks for
# Most of Zig is for other systems and languages.
_UNUSED = re.compile(
    r"__pycache__|/zig/(doc|lib/(docs|libcxx|libcxxabi|libtsan|libunwind"
    r"|libc/(?!glibc|include$|include/(generic-glibc|any-linux|x86(_64)?-linux-(gnu|any)))[^/]+))"
)


def pack_compilers(archive: Path) -> str:
    """Writes a .tar.gz, and says how to use it."""
    zig, nvrtc = zig_wheel(), nvrtc_wheel()
    if not archive.name.endswith((".tar.gz", ".tgz")):
        raise OSError(f"{archive} must end in .tar.gz, or Spark will not unpack it")
    if not (zig and nvrtc):
        raise FileNotFoundError(
            "the compilers come from wheels. Run pip install ziglang nvidia-cuda-nvrtc, "
            "or nvidia-cuda-nvrtc-cu12 for drivers of CUDA 12"
        )
    with tarfile.open(archive, "w:gz", compresslevel=1, dereference=True) as tar:
        tar.add(Path(zig).parent, f"{_FOLDER}/zig", filter=_if_used)
        for library in Path(nvrtc).parent.glob("libnvrtc*.so.*"):
            if ".alt." not in library.name:
                tar.add(library, f"{_FOLDER}/nvrtc/{library.name}")
    return f"Wrote {archive.stat().st_size >> 20} MB. Give spark-submit --archives {archive}"


def _if_used(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    return None if _UNUSED.search(member.name) else member
