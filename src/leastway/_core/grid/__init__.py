"""Grids: their cells, steps, estimates, jumps and lines of sight."""
