"""Summ herum as a picture."""
