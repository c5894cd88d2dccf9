"""The sitecustomize of the lifter's worker, which saves most of the time that it takes to start.

Spark puts pyspark.zip first on the path, and Python compiles all that it imports from a zip anew.
Where pip has installed the same files around that zip, they are already compiled.
"""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

_ZIP = "/pyspark/python/lib/pyspark.zip"

_folders = {os.path.realpath(entry) for entry in sys.path}
sys.path[:] = [
    entry
    for entry in sys.path
    if not (entry.endswith(_ZIP) and os.path.realpath(entry.removesuffix(_ZIP)) in _folders)
]

# This file hides the machine's own, if there is one.
_others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
if (_spec := PathFinder.find_spec("sitecustomize", _others)) and _spec.loader:
    _spec.loader.exec_module(module_from_spec(_spec))
