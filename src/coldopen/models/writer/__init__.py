"""Language models that write: local ones, and those on a server."""
