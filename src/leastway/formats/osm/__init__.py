"""OpenStreetMap extracts as road networks.

`extract` reads the file, `tags` applies one of the `profiles` to what it holds, `network` cuts the
ways into edges, `turns` forbids sequences of those, and `reader` joins the steps.
"""
