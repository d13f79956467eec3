"""The dry run, which shows what a typed rule really does before anything is measured."""
