"""N-gram language models: queries, files and estimation."""
