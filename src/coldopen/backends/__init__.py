"""Model runtimes, behind the small protocols in protocols."""
