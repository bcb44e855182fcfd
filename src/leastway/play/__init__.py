"""The page of `leastway play`, and replays in HTML. It has no public names.

`static/` is what runs in the browser. Only `_server` needs the `play` extra.
"""
