"""Regions

Sets of pixels: find them by thresholds, reshape them, split them into blobs and measure those.
"""
