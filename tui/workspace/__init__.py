"""One workspace in use: its settings, index, watcher and live session."""
