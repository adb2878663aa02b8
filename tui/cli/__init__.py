"""The command line. Commands hold no rules: they call the workspace and print."""
