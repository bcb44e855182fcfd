"""Delimited text, from which matrices, edges and lists of points are read."""
