"""Searches for the best reader of the user's print, and assembles its project."""
