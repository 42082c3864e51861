"""Matches, their statistics, and benchmarks."""
