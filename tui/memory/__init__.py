"""The memory store, in abcd's format: models, readers and planners."""
