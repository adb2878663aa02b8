"""Memory: pages, sources and the log."""
