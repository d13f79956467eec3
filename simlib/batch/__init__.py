"""Many games at once: chunks, workers and tables."""
