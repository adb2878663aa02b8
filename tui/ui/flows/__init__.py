"""Tasks that take several steps: ask, hand a job to the writer, say what happened."""
