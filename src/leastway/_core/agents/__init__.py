"""Many agents without collisions: the roadmap, one tick, and a first plan."""
