"""From a source's text to proposed pages, with or without a model."""
