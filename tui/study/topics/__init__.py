"""Topics: their notes, prerequisites, schedule and queue."""
