"""Deep readers

Neural networks that find and read lines of text without segmentation, and Tesseract.
"""
