"""Readers of the formats that hold a grid."""
