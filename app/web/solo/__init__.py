"""Solo play: any game on its own board, against the bots."""
