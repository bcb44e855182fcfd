"""How a body moves over a grid: lines of sight, taut paths, turns and clearance."""
