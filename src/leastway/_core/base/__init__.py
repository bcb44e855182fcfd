"""What every kernel uses: shared numbers, growing lists, lazy pages and the clock."""
