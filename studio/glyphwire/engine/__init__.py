"""Checks a project, lays it out once, and runs it many times. It never imports Qt.

catalog → check (wiring, generics, feeds) → plan (array_mode) → executor → macrofilter
program and batch run a project headless; preview runs it for the studio, with a cache.
"""
