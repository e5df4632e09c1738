"""American and British English: how print is read aloud, and how the words sound."""
