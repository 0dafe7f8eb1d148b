"""Loops

Generators, which make a Task repeat, and accumulators, which collect what each iteration gives.
"""
