"""Ordinary notes, and the one link resolver."""
