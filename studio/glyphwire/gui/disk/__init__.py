"""The project and its files on disk: opening, saving, recovery, relinking, and the user's own code."""
