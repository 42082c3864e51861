"""The event around the drafts: battle scores, monstrosity points, Swiss rounds and rankings."""
