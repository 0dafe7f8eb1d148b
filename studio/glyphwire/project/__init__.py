"""The saved document, its edits and its file format. Nothing here runs a filter."""
