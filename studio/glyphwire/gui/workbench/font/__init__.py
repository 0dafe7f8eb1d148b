"""The editor in which a font is taught from samples."""
