"""Reading rules for Spanish, French, Italian and Portuguese: one set, and a table for each."""
