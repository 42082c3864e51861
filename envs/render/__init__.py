"""Pictures, films and text drawn from a scene."""
