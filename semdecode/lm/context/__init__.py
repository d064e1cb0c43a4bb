"""The context LM: a two-layer ngram-HMM with Pitman-Yor priors (Okita et al., 2013), for rescoring n-best lists."""
