"""The public names for putting a model of your own in a default's place."""
