"""Files that are written whole, mapped into memory and cached."""
