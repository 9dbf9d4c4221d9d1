import polars as pl
import pytest

from kg_assets import api
from kg_assets.folder import DataFolder
from kg_assets.report.provenance import provenance_section
from kg_assets.settings.file import File
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.files import SourceFile, SourceFiles
from kg_assets.sources.registry import update_settings
from kg_assets_tests.own_graph import add_own_graph, make

HOSTILE = "</script><img src=x onerror=alert(1)>{{7*7}}"


def column(page, number):
    return page.locator(f".pair > td:nth-child({number})").all_inner_texts()


def test_the_table_opens_on_the_top_predictions(demo_run, open_report):
    page, best = (
        open_report(api.report("demo", data=demo_run.root)),
        api.predictions("demo", data=demo_run.root),
    )
    assert column(page, 2) == best["drug_name"].head(20).to_list()
    page.click("#more")
    assert column(page, 3) == best["disease_name"].head(60).to_list()
    assert page.locator("#changes").count() == 0


def test_a_search_finds_the_best_pairs_of_a_disease_that_is_far_from_the_top(demo_run, open_report):
    everything = api.predictions("demo", top=10**6, data=demo_run.root)
    last = everything.filter(rank_in_disease=1).row(-1, named=True)
    page = open_report(api.report("demo", data=demo_run.root))
    page.fill("#search", last["disease_name"].upper())
    assert column(page, 2) == everything.filter(disease=last["disease"])["drug_name"].head(20).to_list()
    page.fill("#search", last["drug"])
    assert column(page, 3) == everything.filter(drug=last["drug"])["disease_name"].head(20).to_list()
    page.fill("#search", "no such name")
    assert column(page, 2) == []


@pytest.mark.parametrize("width", [1280, 375])
def test_a_row_opens_to_the_evidence_that_explain_gives_and_fits_the_screen(demo_run, open_report, width):
    row = api.predictions("demo", data=demo_run.root).filter(pl.col("shared_proteins") > 0).row(0, named=True)
    found = api.explain("demo", row["drug"], row["disease"], top=3, data=demo_run.root)
    page = open_report(api.report("demo", data=demo_run.root), width)
    page.fill("#search", f"{row['drug']} {row['disease']}")
    page.click(".pair")
    proteins = page.locator(".lane > :nth-child(1 of .protein) title").all_text_contents()
    assert all(name in path for name, path in zip(proteins, found.paths["path"], strict=True))
    assert all(name in page.inner_text(".case") for name in found.similar_drugs["name"])
    ranks = page.locator(".case table td:nth-child(2)").all_inner_texts()
    assert ranks == [f"{rank:,}" for rank in found.rankers["rank"]]
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.fixture
def confirmed_pair(tmp_path):
    """The top prediction of a graph with hostile names, which an update of the source then lists."""
    folder = DataFolder(tmp_path)
    path = add_own_graph(folder, more=f"about.description = '{HOSTILE}'\nabout.target_meaning = '{HOSTILE}'")
    update_settings(folder, "own", {"training": {"models": ["mure"]}})
    path.write_text(path.read_text().replace(":", HOSTILE).replace("binds", HOSTILE))
    make(folder, assets=["predictions"])
    drug, disease = api.predictions("own", data=tmp_path).select("drug", "disease").row(0)
    path.write_text(f"{path.read_text()}{drug}\ttreats\t{disease}\n")
    make(folder, assets=["report"])
    return drug, disease


def test_hostile_names_stay_text_and_an_update_shows_what_it_confirms(confirmed_pair, tmp_path, open_report):
    (drug, disease), page = confirmed_pair, open_report(tmp_path / "reports" / "own.html")
    assert page.locator("#confirmed td").all_inner_texts()[:3] == [drug, disease, "1"]
    assert page.locator("#left td").all_text_contents()[:5] == [drug, disease, "1", "", "treats"]
    page.fill("#search", drug)
    page.click(".pair")
    assert set(column(page, 2)) == {drug}
    assert page.locator("img").count() == 0
    assert HOSTILE in page.inner_text("header")


@pytest.fixture
def smallest_report(tmp_path):
    folder = DataFolder(tmp_path)
    pairs = [(i, j) for i in range(9) for j in range(8) if (i * 3 + j) % 5 < 3]
    add_own_graph(folder).write_text("".join(f"d{i}\ttreats\tx{j}\n" for i, j in pairs))
    update_settings(folder, "own", {"training": {"models": ["mure"], "trials": 2}})
    make(folder, assets=["report"])
    return folder.reports / "own.html"


def test_a_few_pairs_with_no_proteins_and_one_tuned_model_have_a_report(smallest_report, open_report):
    page = open_report(smallest_report)
    page.click("#more")
    assert len(column(page, 2)) == 28
    page.click(".pair")
    assert "to no protein" in page.inner_text(".case")
    assert page.locator("[aria-label='Each trial on the validation split'] circle").count() == 2


def test_provenance_shows_no_folder_and_no_credential():
    files = [
        SourceFile(
            "edges",
            "/home/me/edges.tsv",
            File(url="https://example.org/edges.tsv?key=secret").shown_url,
            "0",
            1,
        ),
        SourceFile("nodes", "/home/me/nodes.tsv", None, "0", 1),
    ]
    settings = KgSettings.model_validate({"source": {"nodes": "/home/me/nodes.tsv"}})
    section = provenance_section(SourceFiles(files, []), settings)
    assert [origin for _, origin in section["files"]] == ["https://example.org/edges.tsv", "nodes.tsv"]
    assert "/home" not in section["settings"]
