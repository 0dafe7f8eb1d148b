"""The command line. Each command imports what it needs when it runs, so that `--help` answers at once."""

from glyphwire.cli.app import main

__all__ = ["main"]
