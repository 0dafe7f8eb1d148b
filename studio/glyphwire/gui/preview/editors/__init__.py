"""Inputs that are edited on the picture: shapes, masks and grey levels."""
