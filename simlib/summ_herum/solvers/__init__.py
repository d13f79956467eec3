"""Exact best play for two players, and the numbering of positions that its tables use."""
