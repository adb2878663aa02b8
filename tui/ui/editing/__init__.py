"""The one editor, for session notes, notes and pages."""
