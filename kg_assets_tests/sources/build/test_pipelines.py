import random

import pytest

from kg_assets.databases.links import EDGE_TYPES
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.registry import update_settings
from kg_assets_tests.command import Command
from kg_assets_tests.sources.build.synthetic import dump, obo, table, write

NUMBERS = range(1, 21)


def gene_diseases(seed):
    rng = random.Random(seed)
    rows = [f"{gene},C{disease:07},0.9" for disease in NUMBERS for gene in rng.sample(NUMBERS, 5)]
    return table("geneId,diseaseId,score/" + "/".join(rows))


@pytest.mark.slow
def test_a_built_graph_flows_into_both_pipelines_and_follows_its_files(tmp_path):
    uses = {0: "indication", 1: "contraindication", 2: "off-label use"}
    rows = [f"{drug},{uses[(drug + disease) % 3]},C{disease:07}" for drug in NUMBERS for disease in NUMBERS]
    files = {
        "do": obo("id: DOID:1"),
        "disgenet_map": table("diseaseId,vocabulary,code/" + "/".join(f"C{n:07},DO,{n}" for n in NUMBERS)),
        "drugcentral": dump(
            omop_relationship="struct_id,relationship_name,umls_cui/" + "/".join(rows),
            identifier="identifier,id_type,struct_id/" + "/".join(f"{n},PUBCHEM_CID,{n}" for n in NUMBERS),
        ),
    }
    sources = write(tmp_path / "sources", disgenet=gene_diseases(0), **files)
    command, name = Command(tmp_path / "data"), "openbiolink-built"
    build = {
        "folder": str(sources),
        "leave_out_edge_types": sorted(set(EDGE_TYPES) - {"DIS_DRUG", "GENE_DIS"}),
    }
    changes = {
        "source": {"build": build},
        "training": {"overrides": {"all": {"steps": 20, "dimension": 8}}},
        "benchmark": {"training": {"overrides": {"all": {"passes": 2, "dimension": 8}}}},
    }
    update_settings(command.folder, name, changes)

    command("run", name, "--model=distmult")
    pairs = command.table("predict", name).select(r"^(drug|disease)(_id)?$").rows()
    assert {sum(int(end.partition(":")[2]) for end in pair[-2:]) % 3 for pair in pairs} == {2}

    before = command.store(name).read("built_kg", BuiltGraph).edges.rows()
    write(sources, disgenet=gene_diseases(1), **files)
    assert "distmult" in command("benchmark", name, "--model=distmult").stdout
    assert command.store(name).read("built_kg", BuiltGraph).edges.rows() != before
