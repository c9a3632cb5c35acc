"""A small documentary, drawn and spoken on the spot, for trying Coldopen without a film."""
