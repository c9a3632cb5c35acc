"""FFmpeg's filter graphs, which PyAV frees only when Python looks for reference cycles."""

import gc
from itertools import count

import av.filter

_BETWEEN_COLLECTIONS = 16  # graphs; each may hold megabytes, and a collection takes some 50 ms
_made = count(1)


def new_graph(threads: int = 1) -> av.filter.Graph:
    """Python cannot see the frames that spent graphs hold, and so would let them pile up."""
    if next(_made) % _BETWEEN_COLLECTIONS == 0:
        gc.collect()
    graph = av.filter.Graph()
    graph.threads = threads
    return graph
