"""One book's page: what will be read, and how."""
