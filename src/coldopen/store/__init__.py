"""The analysis cache, and output files that appear whole and keep users' edits."""
