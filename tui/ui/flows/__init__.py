"""Flows that several screens share. A flow asks, applies a change, and says what happened."""
