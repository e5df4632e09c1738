"""Turn EPUB books into chaptered audiobooks, spoken by Kokoro-82M."""
