"""Cameras and video

Pictures from a video file or a camera, one for each iteration.
"""
