"""Reads HTML, for every format that holds it or can be turned into it."""
