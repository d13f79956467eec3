"""The questions on a designer's own rules, for either game."""
