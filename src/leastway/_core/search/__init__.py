"""The search loops, and the interfaces through which they see a map."""
