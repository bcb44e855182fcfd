"""A* in the three forms that tutorials teach: on a matrix, with node objects, and on a dict."""

from leastway.classic import adjacency, matrix, nodes

__all__ = ["adjacency", "matrix", "nodes"]
