"""The Desk: the queue, and the running session."""
