"""The sounds of American and British English."""
