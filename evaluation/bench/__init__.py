"""Benchmarks. Each comparison is a ratio of figures measured in the same run."""
