"""Functions that are compiled along with a UDF; see ../registry.py."""
