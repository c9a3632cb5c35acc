"""Training for the networks of `backends.learned`: one loop, and a recipe for each."""
