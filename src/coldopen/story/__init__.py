"""What a film is about, its best moments, and the check of what is written about it."""
