"""The summary of a film and of its chapters."""
