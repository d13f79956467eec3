"""Run the `simlib` command as `python -m simlib`."""

from simlib.cli import main

raise SystemExit(main())
