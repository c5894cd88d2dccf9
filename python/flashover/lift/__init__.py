"""Turns a Python function, and all that it reaches, into a unit: see docs/neutral-form.md.

This package needs only the standard library, and runs none of the user's code.
"""

from .unit import Unit, fingerprint, lift

__all__ = ["Unit", "fingerprint", "lift"]
