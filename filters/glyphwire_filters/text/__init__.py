"""Text

Strings, and the numbers, dates and check digits that they spell.
"""
