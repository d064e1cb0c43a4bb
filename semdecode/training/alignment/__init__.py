"""Word alignment: two hidden Markov models trained to agree, and the heuristics that join their links."""
