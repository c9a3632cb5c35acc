"""Key sentences, prompts, and the check of each line against its evidence."""
