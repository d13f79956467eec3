"""The board on which a game is played or replayed."""
