"""Fetches the build's tools from conda-forge into a folder, which needs no root."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve

TOOLS = ["gcc=14", "gxx=14", "sysroot_linux-64=2.28", "binutils"]
LIBRARIES = ["zstd-static", "lz4-c", "lz4-c-static", "snappy", "zlib", "yajl", "cmocka", "ucx"]


async def fetch(folder: str) -> None:
    machine = VirtualPackage.detect()
    packages = await solve(["conda-forge"], TOOLS + LIBRARIES, virtual_packages=machine)
    # Maven alone: its dependency is a JDK, which would hide the user's.
    with_jdk = await solve(["conda-forge"], ["maven"], virtual_packages=machine)
    packages += [package for package in with_jdk if package.name.normalized == "maven"]
    await install(packages, folder)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1]))
