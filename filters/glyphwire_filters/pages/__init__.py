"""Pages

Find a page's way up, pictures, lines, blocks and columns, and export its text in reading order.
"""
