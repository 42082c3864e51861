"""Passe à Dix, a scenario for Alkemy: two bands throw hot pebbles across the midline."""
