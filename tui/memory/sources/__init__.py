"""Getting a source's text, and what it says about itself."""
