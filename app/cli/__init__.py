"""The `wargym` command."""
