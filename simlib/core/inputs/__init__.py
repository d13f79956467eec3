"""Checking what users type, and reading and writing their files."""
