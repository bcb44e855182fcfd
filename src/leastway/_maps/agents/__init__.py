"""Many agents without collisions: plans and crowds."""
