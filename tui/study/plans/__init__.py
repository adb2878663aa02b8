"""Planners for the study store. Each is a pure function that gives steps."""
