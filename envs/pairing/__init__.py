"""Team pairing: two captains draft who plays whom."""
