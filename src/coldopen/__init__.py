"""Turn a long video into a narrated teaser, chapters, a summary and a thumbnail."""
