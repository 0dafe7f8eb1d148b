"""Fine-tunes the line reader. Only this package imports PyTorch, so import its modules inside functions."""
