"""What a continuous field needs beyond the block sweep: exact beginnings, and ways back down."""
