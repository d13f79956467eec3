"""One game at a time: stepping, undo, replay, review and saved games."""
