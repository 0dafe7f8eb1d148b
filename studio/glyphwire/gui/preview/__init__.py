"""Previews of a project's values, and the editors that work on their pictures."""
