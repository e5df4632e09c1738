"""The queue that the terminal and the window share, its runner, and the watch folder."""
