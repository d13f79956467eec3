"""Boards: what makes one valid, its file, and the plausible ones."""
