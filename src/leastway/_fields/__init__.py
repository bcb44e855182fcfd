"""What a `Field` is made of: arrays that may be sparse, and the state of its pickle."""
