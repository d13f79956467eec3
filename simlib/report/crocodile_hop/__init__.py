"""The questions on Crocodile Hop."""
