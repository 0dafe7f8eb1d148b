"""The project's sample pictures, and how the project fares on them."""
