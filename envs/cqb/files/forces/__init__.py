"""Bands and Hordes: the catalogue of units and kit, players' files, and list builders' exports."""

from wargym.envs.cqb.files.forces.force import Force, load_band, load_horde

__all__ = ["Force", "load_band", "load_horde"]
