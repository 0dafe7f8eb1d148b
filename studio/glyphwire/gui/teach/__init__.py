"""The guided Teach window, and Evaluate."""
