"""From clips to finished files: pauses, levels, encoding and tags."""

# Of audiobooks and previews. All three codecs take it, and a voice at another rate is resampled.
OUTPUT_SAMPLE_RATE = 24_000
