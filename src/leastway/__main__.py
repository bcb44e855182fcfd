"""`python -m leastway` is the `leastway` command."""

from leastway.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
