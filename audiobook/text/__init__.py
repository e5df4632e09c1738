"""From printed text to the chunks that the model says."""

# Raise it with any change to which text of a book is narrated, or to how some text is said.
RULES_VERSION = 6
