"""The squad game: two small armies, whole turns, and reactions. docs/squad.md is its manual."""
