"""Choosing the phrase or the chart path from the source sentence alone (Okita et al., 2013)."""
