"""Drawing

Draw regions, shapes and text onto a copy of a picture.
"""
