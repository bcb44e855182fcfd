"""Leastway inside other libraries: a NetworkX backend, and cost matrices on Dask."""
