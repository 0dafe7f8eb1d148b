"""Data

Arrays, numbers, conditions and Nil: filters that take values of any type.
"""
