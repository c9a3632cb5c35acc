"""Words, sentences, stems and spoken forms, in any language."""
