"""Speech translation: reranking the hypotheses of a recogniser by their translations (Ng et al. 2016)."""
