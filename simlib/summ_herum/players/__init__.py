"""The built-in strategies, and what they judge positions by."""
