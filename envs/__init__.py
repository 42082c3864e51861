"""The engine, its adapters and the games."""
