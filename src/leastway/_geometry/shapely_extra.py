"""shapely, which only some calls need."""

from typing import Any

from leastway.errors import missing_extra


def require_shapely(who_needs: str) -> Any:
    try:
        import shapely
    except ImportError:
        raise missing_extra(f"{who_needs} shapely", "geo") from None
    return shapely
