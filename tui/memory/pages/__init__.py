"""One page: its text, frontmatter, quotations and facts."""
