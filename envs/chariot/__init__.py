"""The chariot race. docs/chariot.md is its manual."""
