"""Many films, on one machine or a cluster."""
