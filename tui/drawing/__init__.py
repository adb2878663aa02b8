"""Pictures in Rich text, which the screens and the command line both show."""
