"""The design lab: changing a game, sweeping its parameters, and searching for a better one.

A design is a game's rules with some parameters changed. A grid lists the values to try for each parameter.
"""
