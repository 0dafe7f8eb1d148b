"""The studio's window: the only code that uses Qt."""
