"""Language

Corrects doubtful characters of any reader by the words that they stand in.
"""
