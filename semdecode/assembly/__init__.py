"""Putting a system together: the steps from raw text to tuned models, and the folder that they are written to."""
