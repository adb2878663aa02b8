"""Card syntax, the review log and scheduling: values in, values or steps out."""
