"""From clips to finished files: pauses, levels, encoding and tags."""
