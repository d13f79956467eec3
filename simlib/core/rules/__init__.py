"""A game's rules, and the house rules that users type."""
