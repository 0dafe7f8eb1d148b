"""Measuring

Find edges to a fraction of a pixel, fit shapes to them, convert to millimetres, and compare with a good part.
"""
