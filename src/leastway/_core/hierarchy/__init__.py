"""Contraction hierarchies, of a graph's nodes or of a grid's subgoals."""
