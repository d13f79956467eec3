"""Playing many games at once, on threads or an executor, and keeping their tables in files."""
