"""Chinese

Reads printed Chinese on the classic route: cut by expected width, measure stroke directions, classify.
"""
