"""The parts from which the game board, the explorer and the editor are made."""
