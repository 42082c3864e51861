"""Agents: finding them by name, bot files and networks."""
