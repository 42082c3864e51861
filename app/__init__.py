"""Tabletop wargames as fast Gymnasium environments."""
