"""Models that `coldopen lab train` makes, and their inference. Training imports these."""
