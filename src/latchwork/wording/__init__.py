"""Results are data. This is where they become words, for terminal, page and journal alike."""
