"""The shared table in the browser. It asks and shows, and knows no rule of any game."""
