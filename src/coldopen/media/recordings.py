"""Where one recording ends and another begins in a transport stream that was joined end to end.

Each recording has its own table of streams. FFmpeg takes a stream with a new id for a new stream,
and does not notice when an old id gets another codec; so each recording is opened by itself.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

PROBES = 256  # places at which the table is read; a recording that fits between two may be missed
_NEAR, _FAR = 2**15, 2**20  # bytes searched for a table at first, and at most
_PACKET = 188
# A packet of stream 0 in which the list of programmes begins (ISO 13818-1, 2.4.4.3).
_PROGRAMMES = re.compile(rb"\x47\x40\x00[\x10-\x1f]\x00\x00[\xb0-\xb3]")


class Table(NamedTuple):
    position: int  # of the packet that lists the programmes
    streams: frozenset[tuple[int, int]]  # the id and the type of each of the first programme's


def recording_starts(path: Path) -> list[int]:
    """The byte at which each recording begins. A table that only gains a stream begins none."""
    size = path.stat().st_size
    with path.open("rb") as file:
        places = range(0, size, max(_PACKET, size // PROBES))
        tables = [table for place in places if (table := _table_from(file, place))]
        changes = (_changes(file, before, after) for before, after in pairwise(tables))
        return [0, *(position for found in changes for position in found)]


def _changes(file: BinaryIO, before: Table, after: Table) -> Iterator[int]:
    """By bisection, the position of each table between two that drops one of the streams."""
    while not before.streams <= after.streams:
        low, high, first = before.position, after.position, after
        while high - low > _PACKET:
            middle = (low + high) // 2
            table = _table_from(file, middle) or first
            if before.streams <= table.streams:
                low = table.position
            else:
                high, first = middle, table
        yield first.position
        before = first


def _table_from(file: BinaryIO, position: int) -> Table | None:
    for length in (_NEAR, _FAR):
        file.seek(position)
        data = file.read(length)
        for found in _PROGRAMMES.finditer(data):
            if streams := _streams(data, found.start()):
                return Table(position + found.start(), streams)
    return None


def _streams(data: bytes, at: int) -> frozenset[tuple[int, int]]:
    """What the map of the first programme lists (2.4.4.8), as far as its first packet goes."""
    programmes = _section(data, at)
    rows = (programmes[row : row + 4] for row in range(8, len(programmes) - 3, 4))
    pid = next((_bits(row[2:], 13) for row in rows if any(row[:2])), 0)  # 0 is not a programme
    header = re.escape(bytes([0x47, 0x40 | pid >> 8, pid & 0xFF])) + rb"[\x10-\x1f]\x00\x02"
    found = re.compile(header).search(data, at, len(data) - _PACKET + 6)  # a whole packet
    section, streams = _section(data, found.start()) if found else b"", set()
    row = 12 + _bits(section[10:12], 12)
    while row + 5 <= len(section):
        streams.add((_bits(section[row + 1 : row + 3], 13), section[row]))
        row += 5 + _bits(section[row + 3 : row + 5], 12)
    return frozenset(streams)


def _section(data: bytes, at: int) -> bytes:
    """The table that begins in a packet, without its checksum."""
    section = data[at + 5 : at + _PACKET]
    return section[: 3 + _bits(section[1:3], 12) - 4]


def _bits(field: bytes, count: int) -> int:
    return int.from_bytes(field) % 2**count
