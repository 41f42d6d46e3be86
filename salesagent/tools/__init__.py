"""Each tool once, for every caller."""
