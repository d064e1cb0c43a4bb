"""Moses's surface: its configuration, its text formats, and its programs run as child processes."""
