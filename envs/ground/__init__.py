"""Movement, sight, cover and destinations for the games played on foot. docs/ground.md explains it."""
