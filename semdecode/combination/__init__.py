"""System combination by confusion networks (Rosti et al., 2007), the baseline of Okita et al. (2013)."""
