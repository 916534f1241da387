"""Tables as people save them: csv, tsv, txt and xlsx files, pasted text and data frames. See docs/tables.md."""
