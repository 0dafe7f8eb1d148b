"""The parts of the session: the undo history, the way into a macrofilter, and the runner."""
