"""The questions on Summ herum."""
