"""Guarded reads, frontmatter, steps, the cache and the writer. Knows no store."""
