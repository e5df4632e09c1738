"""Who says each part of a chapter."""
