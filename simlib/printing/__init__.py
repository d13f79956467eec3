"""PDFs: the kit to print and play, and the means of typesetting the report."""
