"""Who says each sentence, and what they are called."""
