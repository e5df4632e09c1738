"""The sounds of spelt-out text, in misaki's alphabet."""
