"""Cost matrices and cost fields that outgrow one machine, as Dask arrays."""

from leastway.integrations.dask._field import field_from
from leastway.integrations.dask._matrix import cost_matrix

__all__ = ["cost_matrix", "field_from"]
