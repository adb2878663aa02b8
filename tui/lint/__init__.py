"""Read-only rules over a snapshot. Lint never writes, and never imports the writer."""
