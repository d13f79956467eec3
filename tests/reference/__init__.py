"""A plain, literal implementation of docs/reference/rules.md that shares no code with the engines."""
