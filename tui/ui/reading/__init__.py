"""Markdown as it is read: cut into blocks, and drawn only where it is in view."""
