"""What both games stand on: the Game protocol, the generator, compiling, progress, files and caches."""
