"""Shipped TOML files: presets, tracks, maps, forces and training recipes."""
