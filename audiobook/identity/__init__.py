"""Tells which book, and which chapter of it, a text is. What it stores holds none of the text."""
