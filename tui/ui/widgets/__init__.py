"""Widgets that every screen shares. They draw only what is visible."""
