"""The study store, in PALEE's format: models, readers and planners."""
