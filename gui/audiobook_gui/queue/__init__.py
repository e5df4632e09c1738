"""The page of books, and its link to the queue."""
