"""Reading a book: its container, its contents and its text."""
