"""CQB: a dungeon crawl for Trench Crusade, in which warbands fetch relics from under the Horde."""
