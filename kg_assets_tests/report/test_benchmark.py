from dataclasses import replace

import polars as pl
import pytest

from kg_assets import api
from kg_assets.evaluation.benchmark.degree import degree_scorer
from kg_assets.evaluation.benchmark.evaluated import evaluate
from kg_assets.evaluation.benchmark.table import metrics_table
from kg_assets.report.benchmark import MOST_ROWS, benchmark_section, with_benchmark
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.files import SourceFile, SourceFiles
from kg_assets_tests.evaluation.benchmark.cases import random_splits

HOSTILE = '<script>alert(1)</script><section id="provenance">{{7*7}}'


def section_of(splits):
    return benchmark_section(
        metrics=metrics_table({"degree": evaluate(degree_scorer(splits.training), splits)}),
        splits=splits,
        members=[],
        curves={"mure": pl.DataFrame({"pass": [1, 2], "valid_mrr": [0.1, 0.3]})},
        left_out=[HOSTILE],
        source=SourceFiles([SourceFile("edges", "/home/me/edges.tsv", None, "ab" * 32, 10)], []),
        settings=KgSettings(),
    )


@pytest.fixture(scope="module")
def section():
    leak = {"split": "test", "relation": HOSTILE, "kind": "reverse", "edges": 12, "action": "left"}
    vanished = {"head": "a", "relation": HOSTILE, "tail": "b"}
    splits = random_splits(relations=(HOSTILE, "all"))
    return section_of(replace(splits, leakage=pl.DataFrame([leak]), vanished=pl.DataFrame([vanished])))


def test_the_section_tells_of_leaks_and_checksums_but_of_no_folder(section):
    assert "12 held-out edges can be read off" in section
    assert "ab" * 32 in section
    assert "/home/me" not in section


def test_a_graph_without_predictions_gets_a_page_on_which_names_stay_text(section):
    page = with_benchmark("<b>", None, section)
    assert "<h1>&lt;b&gt;</h1>" in page
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page


def test_many_relations_do_not_make_a_long_page():
    section = section_of(random_splits(12, [f"r{number}" for number in range(80)]))
    assert section.count("--heat:") == MOST_ROWS
    assert f"the {MOST_ROWS} largest of" in section


def test_the_section_joins_the_drug_disease_report_and_fits_a_phone(section, demo_run, open_report, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(with_benchmark("demo", api.report("demo", data=demo_run.root).read_text(), section))
    page = open_report(path, 375)
    assert page.locator("nav a").all_inner_texts()[-3:] == ["Study", "Benchmark", "Provenance"]
    assert sorted(page.locator("#benchmark .heat tbody th").all_inner_texts()) == [HOSTILE, "all (relation)"]
    page.evaluate("document.querySelectorAll('#benchmark details').forEach(own => own.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
