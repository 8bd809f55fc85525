"""Exact odds and best play for any task. Nothing here names a game."""
