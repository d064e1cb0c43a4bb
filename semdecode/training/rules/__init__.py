"""Hierarchical rules (Chiang 2007): extraction, pruning, and the model that chart search takes."""
