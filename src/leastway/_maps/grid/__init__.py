"""The parts of `Grid` and `HexGrid`."""
