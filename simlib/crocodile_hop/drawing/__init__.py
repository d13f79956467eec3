"""Crocodile Hop as a picture."""
