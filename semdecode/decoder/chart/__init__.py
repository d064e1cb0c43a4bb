"""The chart search, for hierarchical models."""
