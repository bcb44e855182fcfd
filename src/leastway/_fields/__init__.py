"""What a `Field` is made of: arrays that may be sparse, views of them, and its pickle's state."""
