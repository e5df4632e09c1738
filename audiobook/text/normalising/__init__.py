"""Reading rules, which spell printed text out as the words that a reader would say."""
