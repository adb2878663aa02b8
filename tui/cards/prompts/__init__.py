"""What a card plays, what is typed for it, and how that compares with its answer."""
