"""The backend that NetworkX loads for `backend="leastway"`. Users call NetworkX, not this."""

from leastway.integrations.networkx._dispatch import *  # noqa: F403
from leastway.integrations.networkx._functions import *  # noqa: F403
