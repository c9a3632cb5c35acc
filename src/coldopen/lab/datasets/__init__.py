"""A short recipe for each corpus, all ending in `manifest.Item`."""
