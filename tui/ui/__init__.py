"""The screens. Only this package imports Textual, and it holds no rules."""
