"""The captain's desk."""
