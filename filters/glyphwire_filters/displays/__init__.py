"""Segment displays

Find and read seven-segment digits in photos, through glare, reflections and dim light.
"""
