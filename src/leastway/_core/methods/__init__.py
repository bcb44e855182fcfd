"""The ways to answer a request, one to a file. `lists.py` says in which order they are tried."""
