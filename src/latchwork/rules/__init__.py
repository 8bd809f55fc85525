"""The games. Each module reads like its rulebook page, and nothing outside names a game's rule."""
