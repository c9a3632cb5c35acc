"""The facts about a film, each computed when first asked for and cached."""
