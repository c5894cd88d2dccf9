"""Turns a Python function, and all that it reaches, into a unit: see docs/neutral-form.md.

It runs none of the user's code. All but `series` needs only the standard library.
"""

from .unit import Unit, fingerprint, lift

__all__ = ["Unit", "fingerprint", "lift"]
