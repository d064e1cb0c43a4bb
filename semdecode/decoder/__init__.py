"""The decoder: tables, translation options, search and n-best lists."""
