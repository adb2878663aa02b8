"""Health: what needs attention, and what was written."""
