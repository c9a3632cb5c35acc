"""The thumbnail: its frame, its headline and its layout."""
