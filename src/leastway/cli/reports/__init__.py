"""Writes paths, fields and matrices as text, JSON, CSV and GeoJSON."""
