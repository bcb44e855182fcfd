"""Layers of lines, as a GIS saves them."""
