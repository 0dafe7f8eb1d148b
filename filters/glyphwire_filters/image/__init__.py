"""Pictures

Mend light, noise and contrast, and measure grey levels.
"""
