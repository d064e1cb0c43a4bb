"""Translation options: what tables and markup offer for the spans of an input, scored with one set of weights."""
