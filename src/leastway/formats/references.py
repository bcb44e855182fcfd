"""Files that a map's file refers to."""


def is_local(name: str) -> bool:
    """Whether a path is safe to look at. On Windows, //host/share/map.pgm connects to that host."""
    return "://" not in name and not name.replace("\\", "/").startswith(("//", "/??/"))
