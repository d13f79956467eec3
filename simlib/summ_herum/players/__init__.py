"""The built-in strategies, how they evaluate positions, and the advice that comes from them."""
