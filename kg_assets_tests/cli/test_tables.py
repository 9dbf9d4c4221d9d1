import polars as pl
import pytest

from kg_assets.cli.output import Format, print_table
from kg_assets_tests.command import QUICK_MODELS


@pytest.fixture(scope="module")
def metrics(demo_run):
    return demo_run.table("metrics", "demo")


def test_metrics_cover_every_ranker_split_and_candidate_set(metrics):
    ensembles = {"ensemble-auto", "ensemble-all", "ensemble-top5"}
    assert metrics.columns[:6] == ["ranker", "split", "candidates", "metric", "k", "value"]
    assert set(metrics["ranker"]) == {*ensembles, *QUICK_MODELS, "degree", "ease", "gene-similarity"}
    assert len(metrics.filter(metric="average_precision")) == 9 * 2 * 2


def test_the_printed_ranking_has_the_printed_precision(demo_run, metrics):
    top = demo_run.table("rank", "demo", "--ranker", "MuRE", "--top", 100)
    test = demo_run.table("triples", "demo", "--split", "test")
    hits = top.join(test, left_on=["drug", "disease"], right_on=["head", "tail"])
    figure = metrics.filter(ranker="mure", split="test", candidates="all", metric="precision", k=100)
    assert len(hits) == top["held_out"].sum() == round(figure["value"].item() * 100) > 0


def test_a_short_ranking_is_the_start_of_a_long_one(demo_run):
    short, long = (
        demo_run("rank", "demo", "--ranker", "ensemble-all", "--top", top, "--format", "tsv").stdout
        for top in (15, 50_000)
    )
    assert short.startswith("rank\tdrug\tdisease\tscore\t")
    assert (short.count("\n"), long.startswith(short)) == (16, True)


def test_the_list_shows_what_has_been_run(demo_run):
    states = dict(demo_run.table("list").select("kg", "state").rows())
    assert (states["demo"], states["hetionet"]) == ("up to date", "not run")


def test_a_study_table_is_printed_by_name(demo_run):
    assert set(demo_run.table("table", "demo", "ensemble_members")["name"]) >= set(QUICK_MODELS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rank", "demo", "--ranker", "best"], "has no ranker 'best'. It has: ensemble-auto"),
        (["metrics", "hetionet"], "has not been made yet. To make it: kg-assets run hetionet"),
        (["run", "demo", "dmo"], "Did you mean 'demo'?"),
        (["run", "../x"], "cannot be a graph's name"),
    ],
)
def test_a_mistake_gets_one_message(demo_run, arguments, message):
    result = demo_run(*arguments, check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_users_text_stays_in_its_cell(capsys):
    print_table(pl.DataFrame({"id": ['5" [red]', "a\tb\x1b[2J"], "score": [1.0, None]}), Format.tsv)
    assert capsys.readouterr().out == 'id\tscore\n5" [red]\t1.0\na b [2J\t\n'
