"""Describes Leastway's backend to NetworkX.

Every `import networkx` loads this, so it lies outside the package, which would load NumPy.
"""

_FUNCTIONS = [
    "all_pairs_dijkstra",
    "all_pairs_dijkstra_path",
    "all_pairs_dijkstra_path_length",
    "astar_path",
    "astar_path_length",
    "bidirectional_dijkstra",
    "dijkstra_path",
    "dijkstra_path_length",
    "multi_source_dijkstra",
    "multi_source_dijkstra_path",
    "multi_source_dijkstra_path_length",
    "shortest_path",
    "shortest_path_length",
    "single_source_dijkstra",
    "single_source_dijkstra_path",
    "single_source_dijkstra_path_length",
]


def get_info() -> dict[str, object]:
    return {
        "backend_name": "leastway",
        "project": "leastway",
        "package": "leastway",
        "short_summary": "Compiled Dijkstra and A*, with the same answers as NetworkX.",
        "functions": {name: {} for name in _FUNCTIONS},
    }
