"""Finds the chapters, notes and boilerplate of a manuscript."""
