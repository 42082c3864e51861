"""Reading, writing and generating the files that players bring."""
