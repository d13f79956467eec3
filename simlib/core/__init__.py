"""What every game stands on: the `Game` class, random numbers, compiling, progress, files and the cache."""
