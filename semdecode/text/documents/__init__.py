"""Test sets and submissions as plain text, WMT's SGML and WMT's XML."""
