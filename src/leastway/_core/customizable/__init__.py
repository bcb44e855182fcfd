"""A hierarchy whose order ignores the weights, so that it can take new ones in one pass."""
