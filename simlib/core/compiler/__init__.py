"""Compiling with numba, and calling the result safely."""
