"""The web app that `wargym serve` starts. docs/web.md explains its parts."""
