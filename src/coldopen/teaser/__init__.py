"""The editorial choices of a teaser: its words, quotes, pictures and bed."""
