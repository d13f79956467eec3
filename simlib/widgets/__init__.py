"""Widgets for notebooks."""

from simlib.widgets.explorer import Explorer

__all__ = ["Explorer"]
