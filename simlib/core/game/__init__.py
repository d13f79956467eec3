"""What a game is: its positions, its players and its step."""
