"""The cheapest plan, by conflict-based search, on roadmaps that are even."""
