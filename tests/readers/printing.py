import numpy as np
from PIL import Image, ImageDraw, ImageFont


def printed(text, size=30, margin=8):
    """Dark on grey, in Pillow's own typeface. A line break starts another line."""
    font = ImageFont.load_default(size)
    _, _, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font, spacing=size)
    picture = Image.new("L", (round(right) + 2 * margin, max(round(bottom), size) + 2 * margin), 225)
    ImageDraw.Draw(picture).multiline_text((margin, margin - size // 8), text, 30, font, spacing=size)
    return np.array(picture)


def under_a_heading(text):
    """120 × 80 pixels, with the text in the lower half."""
    return np.vstack([printed(line + " " * 20)[:40, :120] for line in ("HEAD", text)])
