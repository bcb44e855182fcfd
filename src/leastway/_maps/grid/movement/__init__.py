"""Lines of sight, smoothing, and room for a body."""
