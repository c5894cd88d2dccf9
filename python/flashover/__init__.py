"""Flashover compiles Spark's query stages for a GPU or the CPU, and gives Spark's answers."""

from flashover.installation import jar_path
from flashover.session import configure, explain

__all__ = ["configure", "explain", "jar_path"]
