"""Files that ship with the program: the sample book and the built-in voice."""
