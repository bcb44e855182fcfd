"""shapely, which only some calls need."""

from typing import Any

from leastway.errors import MissingExtraError


def require_shapely(who_needs: str) -> Any:
    try:
        import shapely
    except ImportError:
        raise MissingExtraError(
            f'{who_needs} shapely; run pip install ".[geo]" in the Leastway checkout'
        ) from None
    return shapely
