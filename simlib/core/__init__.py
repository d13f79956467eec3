"""The parts that every game shares: rules, the step, planning, measures, compiling, files and the cache."""
