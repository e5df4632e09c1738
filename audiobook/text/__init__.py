"""From printed text to the chunks that the model says."""
