"""The order in which nodes can be solved: loops together, and each after all that it leads to."""

from collections.abc import Sequence
from typing import Any

Component = int | list[int]
"""One node, or the nodes of a loop."""


def find_components(edges: Sequence[Sequence[tuple[Any, int, Any]]]) -> list[Component]:
    """Strongly connected components, by Tarjan's method without recursion. Ends are left out."""
    finished = len(edges) + 1
    low = [0 if node_edges else finished for node_edges in edges]
    components: list[Component] = []
    open_nodes: list[int] = []
    for root in range(len(edges)):
        if low[root]:
            continue
        open_nodes.append(root)
        low[root] = 1
        path = [(root, 1, iter(edges[root]))]
        while path:
            node, depth, unseen = path[-1]
            for _, target, _ in unseen:
                reached = low[target]
                if not reached:
                    open_nodes.append(target)
                    low[target] = len(open_nodes)
                    path.append((target, len(open_nodes), iter(edges[target])))
                    break
                if reached < low[node]:
                    low[node] = reached
            else:
                path.pop()
                if low[node] < depth:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[node])
                elif depth == len(open_nodes):
                    low[open_nodes.pop()] = finished
                    components.append(node)
                else:
                    loop = open_nodes[depth - 1 :]
                    del open_nodes[depth - 1 :]
                    for member in loop:
                        low[member] = finished
                    components.append(loop)
    return components
