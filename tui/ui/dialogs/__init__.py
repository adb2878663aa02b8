"""Dialogs. Each asks one thing, and gives the answer to the flow that opened it."""
