"""The six screens, as panes under one top bar."""
