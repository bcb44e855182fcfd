"""The questions that only a graph answers, one to a file."""
