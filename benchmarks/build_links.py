"""Time `kg-assets build` on a synthetic protein-link file in the shape of STRING's human one.

Target: 12 million rows in at most 30 s and 3 GB. Usage: python benchmarks/build_links.py [--rows N]
"""

import argparse
import gzip
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from harness import Bench, verdict

from kg_assets.databases.files import DATABASES
from kg_assets.folder import DataFolder

SECONDS, GIGABYTES = 30, 3
PROTEINS = 19_500


def write_files(folder: Path, rows: int) -> None:
    """Each link in both directions, in no order. Of the proteins, 2% have no gene and 1% have two."""
    rng = np.random.default_rng(0)
    proteins = pl.Series([f"9606.ENSP{number:011}" for number in range(PROTEINS)])
    a, b = rng.integers(PROTEINS, size=(2, rows // 2))
    scores = np.minimum(150 + rng.exponential(180, size=rows // 2), 999).astype(int)
    links = pl.DataFrame({"a": np.r_[a, b], "b": np.r_[b, a], "score": np.r_[scores, scores]})
    with gzip.open(folder / DATABASES["string_links"].file_name, "wb", compresslevel=1) as stream:
        stream.write(b"protein1 protein2 combined_score\n")
        for part in links.sample(fraction=1, shuffle=True, seed=0).iter_slices(1_000_000):
            named = part.with_columns(a=proteins.gather(part["a"]), b=proteins.gather(part["b"]))
            stream.write(named.write_csv(separator=" ", include_header=False).encode())
    genes = [f"{n + 1}|{n + 100_001}" if n % 100 == 1 else str(n + 1) for n in range(PROTEINS)]
    lines = [f"9606\t{genes[n]}\t{proteins[n]}\n" for n in range(PROTEINS) if n % 50]
    (folder / DATABASES["string_map"].file_name).write_bytes(gzip.compress("".join(lines).encode()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=12_000_000)
    rows, met = parser.parse_args().rows, []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_files(folder, rows)
        bench, out = Bench(DataFolder(folder / "data")), folder / "graph"
        for quality in ("none", "high"):
            cost = bench.timed("build", folder, "--out", out, "--quality", quality, "--only", "GENE_GENE")
            report = pl.read_csv(out / "report.tsv", separator="\t").row(0, named=True)
            print(f"Quality {quality}: {report['read']:,} rows -> {report['kept']:,} edges")
            met.append(verdict("seconds", cost.seconds, at_most=SECONDS))
            met.append(verdict("GB", cost.gigabytes, at_most=GIGABYTES))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
