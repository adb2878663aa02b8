"""Sessions: drafts and the history."""
