"""The one door to a workspace, for the screens and the command line alike."""
