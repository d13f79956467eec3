"""What is measured in a table of games, and its intervals."""
