"""FFmpeg's filter graphs, which PyAV frees only when Python looks for reference cycles."""

import gc

import av.filter

# A graph holds a few of its frames. A collection stops every thread for 50 to 100 ms.
_BETWEEN_COLLECTIONS = 16 * 1920 * 1080  # values, in one frame of each graph
_made = 0


def new_graph(frame_size: int, threads: int = 1) -> av.filter.Graph:
    """A graph for frames of that many pixels or samples.

    Python cannot see the frames that spent graphs hold, and so would let them pile up.
    """
    global _made
    _made += frame_size
    if _made > _BETWEEN_COLLECTIONS:
        _made = 0
        gc.collect()
    graph = av.filter.Graph()
    graph.threads = threads
    return graph
