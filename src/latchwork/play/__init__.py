"""An attempt in progress. Nothing here names a game."""
