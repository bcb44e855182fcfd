"""Writes answers in the formats that a GIS reads."""
