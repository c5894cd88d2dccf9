"""What each instruction does to a Machine. Importing this fills machine.ACTIONS."""

from . import calls, control, displays, names, operators

__all__ = ["calls", "control", "displays", "names", "operators"]
