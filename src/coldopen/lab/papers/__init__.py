"""The papers' methods that the product's options can call on, through `core.plugins`."""
