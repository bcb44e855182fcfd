"""Makes a plan cheaper: by spreading the routes, and by replanning a few agents at a time."""
