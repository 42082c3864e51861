"""The Horde at a real table."""
