"""The design lab: changing a game, sweeping its parameters, and searching for a better one."""
