"""Tables

Find tables and their cells, with or without rules, and save what is read in them.
"""
