"""How a map becomes a `.lw` file and back. docs/saved-maps.md describes the format."""

# No text begins so, and a copy that changed its line ends no longer does.
MAGIC = b"\x89LWAY\r\n\x00"
