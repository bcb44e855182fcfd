"""The block sweep: shortest paths on any grid, a square or a cube of cells at a time."""
