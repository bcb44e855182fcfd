"""Spells out answers that have too many forms for their subcommand's own module."""
