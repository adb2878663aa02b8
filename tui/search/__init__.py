"""Full-text search over redacted text, with SQLite FTS5."""
