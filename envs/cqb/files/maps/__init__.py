"""Maps: files drawn in a text editor, and a seeded generator."""

from wargym.envs.cqb.files.maps.load import generate_map, load_map
from wargym.envs.cqb.files.maps.map import Map

__all__ = ["Map", "generate_map", "load_map"]
