"""Crocodile Hop as a picture. It has a folder of its own so that a change of looks keeps the caches."""
