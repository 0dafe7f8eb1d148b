"""Crop and Turn

Cut out, resize, straighten and unwrap pictures, and map results back to the original.
"""
