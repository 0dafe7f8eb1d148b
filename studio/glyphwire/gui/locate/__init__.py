"""Drawing a template, and aiming a camera."""
