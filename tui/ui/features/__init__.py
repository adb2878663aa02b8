"""One folder for each screen: its pane, its flows and its styles. None imports another."""
