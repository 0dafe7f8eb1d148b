"""Template matching

Find a part by its edges or its grey pattern, so that masks and boxes can follow it.
"""
