"""Grids: their cells, links and barriers, steps, estimates and jumps."""
