"""The library: users' tracks, maps, forces, house rules and bots, for every section."""
