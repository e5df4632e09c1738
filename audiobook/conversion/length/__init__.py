"""How long a text will take to say, before it is phonemised."""
