"""The desktop window. It shows the queue and the conversion, and has no logic of theirs."""
