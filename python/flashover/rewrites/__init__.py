"""Replacements for UDFs that do not compile; see docs/rewrites.md and docs/migrate.md."""

from flashover.rewrites.acceptance import assert_holds

__all__ = ["assert_holds"]
