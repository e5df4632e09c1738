"""Finds the text that is no part of the book itself, such as a licence or a printed contents."""
