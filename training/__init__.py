"""Trainers and their run folders."""
