"""The files that a conversion writes, and how they reach their place."""
