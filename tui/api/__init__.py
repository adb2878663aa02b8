"""The one door for every front end.

A use case is a function that makes a request: a `Query`, which reads, or a `Change`, which
writes. `Api` carries requests out, and gives back typed results with no secret in them.
"""
