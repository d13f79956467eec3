"""The machine and the process: folders, memory, the cache, interrupts, progress and tracebacks."""
