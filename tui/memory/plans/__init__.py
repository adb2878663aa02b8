"""Planners for the memory store. Each is a pure function that gives steps."""
