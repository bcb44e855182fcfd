"""What a graph holds besides its weights: shapes, data and turns, and the places on its edges."""
