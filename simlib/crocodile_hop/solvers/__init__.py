"""Exact best play: a search for the last few turns, a table for longer endgames, and play with hindsight."""
