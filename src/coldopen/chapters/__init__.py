"""Where chapters start, what they are called, and their files."""
