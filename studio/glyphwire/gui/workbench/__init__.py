"""Tools to tune, train and prove a project on many pictures."""
