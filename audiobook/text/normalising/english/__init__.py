"""Reading rules for American and British English. `rules` gives their order."""
