"""Files

Load and save pictures, trained models and any other value.
"""
