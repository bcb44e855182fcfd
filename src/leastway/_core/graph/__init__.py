"""Graphs: their arcs, estimates and nearest nodes."""
