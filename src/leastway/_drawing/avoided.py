"""What a picture crosses out for `avoid=`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway._roads.place import Place, listed, places_among

if TYPE_CHECKING:
    from leastway._names import Names


def avoided_in(names: Names, avoid: Any) -> Any:
    """The cells or labels that `avoid` names in any form, followed by its places on edges."""
    if avoid is None:
        return []
    if not (places := places_among(avoid := listed(avoid))):
        return names.labels(names.nodes_or_mask(avoid, "avoid"))
    nodes = [node for node in avoid if not isinstance(node, Place)]
    return [*names.labels(names.nodes_or_mask(nodes, "avoid")), *places]
