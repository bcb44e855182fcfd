"""The parts of `Graph`."""
