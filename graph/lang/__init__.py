"""All that is particular to a language, as data: one folder each."""
