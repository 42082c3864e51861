"""Matches, leagues, studies, their statistics, and benchmarks."""
