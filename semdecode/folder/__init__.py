"""The system folder: what it holds, and how its models are opened, described and exported."""
