"""Geometry

Points, segments, circles and rectangles: making and moving them, and the distances and angles between them.
"""
