"""Changes to a plan, and conforming it to a frame-exact timeline."""
