"""Progress, as pictures."""
