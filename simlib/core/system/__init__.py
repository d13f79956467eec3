"""The machine: its folders, memory and interrupts, and the cache."""
