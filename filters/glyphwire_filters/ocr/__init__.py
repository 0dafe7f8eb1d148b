"""Classic OCR

Cut a line of print into characters, train or choose a font, and read with scores, formats and refusal.
"""
