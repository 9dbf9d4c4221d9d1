"""Time the reading and normalizing of a synthetic file in PrimeKG's shape.

Target: 8 million rows in at most 30 s and 3 GB. Usage: python benchmarks/read_primekg.py [--rows N]
"""

import argparse
import multiprocessing
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from kg_assets.folder import DataFolder
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.files import local_files
from kg_assets.sources.load import load_graph
from kg_assets.sources.registry import load_settings

SECONDS, GIGABYTES = 30, 3

NODES = {
    "drug": ("DrugBank", 8_000),
    "disease": ("MONDO", 17_000),
    "gene/protein": ("NCBI", 27_700),
    "anatomy": ("UBERON", 14_000),
    "effect/phenotype": ("HPO", 15_300),
    "biological_process": ("GO", 47_000),
}
SHARES = {
    ("indication", "drug", "disease"): 0.0023,
    ("contraindication", "drug", "disease"): 0.0076,
    ("off-label use", "drug", "disease"): 0.0006,
    ("drug_protein", "drug", "gene/protein"): 0.0063,
    ("protein_protein", "gene/protein", "gene/protein"): 0.0793,
    ("disease_protein", "gene/protein", "disease"): 0.0199,
    ("disease_disease", "disease", "disease"): 0.008,
    ("drug_drug", "drug", "drug"): 0.33,
    ("anatomy_protein_present", "gene/protein", "anatomy"): 0.38,
    ("disease_phenotype_positive", "disease", "effect/phenotype"): 0.06,
    ("bioprocess_protein", "gene/protein", "biological_process"): 0.106,
}


def write_file(path: Path, rows: int) -> None:
    """Every edge in both directions, with names that need quotes and ids that repeat across sources."""
    rng = np.random.default_rng(0)
    nodes, offset = {}, 0
    for kind, (source, count) in NODES.items():
        nodes[kind] = pl.DataFrame({"id": range(count)}).select(
            (pl.col("id") + offset).alias("index"),
            "id",
            type=pl.lit(kind),
            name=pl.format("synthetic, {}", "id"),
            source=pl.lit(source),
        )
        offset += count
    path.parent.mkdir(parents=True)
    with path.open("wb") as stream:
        for (relation, *kinds), share in SHARES.items():
            count = round(rows * share / 2)
            ends = [nodes[kind][rng.integers(len(nodes[kind]), size=count)] for kind in kinds]
            for x, y in (ends, ends[::-1]):
                table = x.select(pl.all().name.prefix("x_")).hstack(y.select(pl.all().name.prefix("y_")))
                labels = pl.lit(relation).alias("relation"), pl.lit("linked").alias("display_relation")
                table.select(*labels, pl.all()).write_csv(stream, include_header=stream.tell() == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=8_100_000)
    rows = parser.parse_args().rows
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch))
        settings = load_settings(folder, "primekg")
        (path,) = local_files(settings, folder)
        # Another process writes the file, so that this one's peak memory is that of reading alone.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(write_file, (path, rows))
        start, start_cpu = time.perf_counter(), time.process_time()
        graph = load_graph(fetch_sources(settings, folder), settings)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - start_cpu
        size = path.stat().st_size
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    print(f"{rows:,} rows, {size / 1e6:,.0f} MB -> {len(graph.edges):,} edges, {len(graph.nodes):,} nodes")
    print(f"{seconds:.1f} s ({cpu_seconds:.1f} s of CPU), {peak:.2f} GB; target {SECONDS} s, {GIGABYTES} GB")
    sys.exit(seconds > SECONDS or peak > GIGABYTES)


if __name__ == "__main__":
    main()
