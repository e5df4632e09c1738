"""The steps of a conversion, which `audiobook.convert` runs in order."""
