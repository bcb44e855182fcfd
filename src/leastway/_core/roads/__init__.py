"""Road networks: snapping, shapes, components and alternative routes."""
