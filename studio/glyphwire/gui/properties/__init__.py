"""The property panel, generated from the declarations of filters and from the project's own ports."""
