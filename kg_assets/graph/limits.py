"""The sizes past which a graph is refused, rather than left to fill the memory or the disk."""

MAX_FILE_BYTES = 4 * 10**9
"""One file, after decompression."""

MAX_WORKBOOK_BYTES = 5 * 10**8
"""An xlsx file after decompression. Unlike text, it is held in memory whole."""

MAX_EXPANSION = 200
"""How many times its own size a compressed file may expand to. Real graphs stay under 50."""

ANY_EXPANSION_BYTES = 5 * 10**7
"""Up to this size after decompression, the ratio does not matter."""

MAX_ROWS = 30_000_000

MAX_PAIRS = 250_000_000
"""Drugs x diseases. One score matrix of this size takes 1 GB."""

MAX_NODES = 2_000_000
"""In the all-relation benchmark. With `MAX_RELATIONS`, it keeps an edge's key within 64 bits."""

MAX_RELATIONS = 10_000

MAX_EDGES = 40_000_000
"""In the all-relation benchmark: the distinct edges of each file, added up."""
