"""How a map becomes a `.lw` file and back. docs/saved-maps.md describes the format."""

# No text file begins with these bytes, and a transfer that converts line ends alters them.
MAGIC = b"\x89LWAY\r\n\x00"
