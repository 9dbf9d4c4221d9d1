import shlex

import pytest
from typer.testing import CliRunner

from kg_assets.cli.app import app
from kg_assets.errors import UserError
from kg_assets_tests.sources.build.synthetic import FILES, dump, links, obo, table, write


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def build(tmp_path):
    sources = write(tmp_path / "sources")
    return lambda *options: run("build", sources, "--out", tmp_path / "my graph", *options)


def test_a_rebuild_replaces_its_own_files_and_leaves_others_alone(build, tmp_path):
    out = tmp_path / "my graph"
    build("--only=GENE_GENE", "--export=ntriples")
    (out / "graph.bel").write_text("mine")
    build("--only=GENE_DIS")
    assert (out / "edges.tsv").read_text() == "NCBIGENE:11\tGENE_DIS\tDOID:1\t0.9\tDisGeNET\n"
    assert not (out / "graph.nt").exists()
    with pytest.raises(UserError, match="no build wrote it"):
        build("--only=GENE_DIS", "--export=bel")
    assert (out / "graph.bel").read_text() == "mine"


def test_an_input_is_never_replaced(build, tmp_path):
    build("--only=GENE_GENE")
    (path := tmp_path / "my graph" / "edges.tsv").write_text(links("1 2 900"))
    with pytest.raises(UserError, match="one of the files to read"):
        build("--only=GENE_GENE", f"--file=string_links={path}")
    assert path.read_text() == links("1 2 900")


def test_a_failed_build_leaves_the_last_one_whole(build, tmp_path, monkeypatch):
    build("--only=GENE_GENE")
    before = {path: path.read_bytes() for path in (tmp_path / "my graph").iterdir()}

    def disk_is_full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("kg_assets.sources.build.exports._write_lines", disk_is_full)
    with pytest.raises(OSError, match="No space"):
        build("--only=GENE_DIS", "--export=bel")
    assert {path: path.read_bytes() for path in (tmp_path / "my graph").iterdir()} == before


def test_nothing_is_downloaded_unless_asked(build, publisher):
    publisher.files["/doid.obo"] = FILES["do"].encode()
    options = ("--only=GENE_DIS", f"--file=do={publisher.url}/doid.obo")
    with pytest.raises(UserError, match=r"(?s)Disease Ontology.*--download.*--leave-out-source DisGeNET"):
        build(*options)
    assert publisher.requests == []
    assert "GENE_DIS" in build(*options, "--download").stdout
    assert publisher.requests == ["/doid.obo"]


def test_the_printed_command_adds_the_graph_with_its_drugs_as_drugs(build, tmp_path, monkeypatch):
    monkeypatch.setenv("KG_ASSETS_DATA", str(tmp_path / "data"))
    numbers = range(1, 13)
    uses = [
        f"{drug},{'indication' if drug != disease else 'contraindication'},C{disease:07}"
        for drug in numbers
        for disease in numbers
        if (drug + disease) % 2 == 0
    ]
    write(
        tmp_path / "sources",
        do=obo("id: DOID:1"),
        disgenet_map=table("diseaseId,vocabulary,code/" + "/".join(f"C{n:07},DO,{n}" for n in numbers)),
        drugcentral=dump(
            omop_relationship="struct_id,relationship_name,umls_cui/" + "/".join(uses),
            identifier="identifier,id_type,struct_id/" + "/".join(f"{n},PUBCHEM_CID,{n}" for n in numbers),
        ),
    )
    line = build("--only=DIS_DRUG", "--only=GENE_DIS").stderr.partition("Next: kg-assets ")[2]
    rows = [row.split() for row in run(*shlex.split(line)).stdout.splitlines()]
    assert ["DIS_DRUG", "drug", "disease", "target", "60"] in rows
    assert ["drug", "disease", "annotation", "12"] in [row[-4:] for row in rows]
