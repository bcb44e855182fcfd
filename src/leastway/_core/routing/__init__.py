"""What runs a query: the router, its workspace and the pool that lends them."""
