"""Learnt consensus, the default ranker.

Minimum Bayes risk with a linear BLEU (Tromble et al., 2008) prefers the translation whose n-grams have the highest
posteriors. Here a small network turns each n-gram's posteriors, and its record in the training lists, into the
probability that a reference holds it. So every n-gram of every list is a training sample, rather than every list.
"""
