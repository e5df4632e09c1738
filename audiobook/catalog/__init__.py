"""What is known of books and audiobooks, wherever their files are moved."""
