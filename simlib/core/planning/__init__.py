"""`planner`, which knows a rule only through the step. It looks ahead, and learns from its own games."""
