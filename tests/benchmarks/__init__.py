"""Benchmarks, run by hand: python -m tests.benchmarks.speed, and so on."""
