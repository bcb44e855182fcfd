"""What `prepare()` builds: read-only sets of NumPy arrays, and the checks on stored ones."""
