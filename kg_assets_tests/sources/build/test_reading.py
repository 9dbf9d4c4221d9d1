import pytest

from kg_assets.databases.files import DATABASES
from kg_assets.errors import UserError
from kg_assets.sources.build.reading import read_database
from kg_assets_tests.sources.build.synthetic import FILES, build, dump, gaf, links, scores, table, write

CHANGED = [
    ("string_links", "protein1 protein2 score\n", "lacks 'combined_score'"),
    ("string_links", links("1 2 0.9"), "column 3 should hold 'combined_score'"),
    ("string_links", links("1 2 900") + "9606.ENSP1 9606.ENSP2 40 900\n", "more than 3 columns"),
    ("string_links", links("1 2 900") + "9606.ENSP1 9606.ENSP2\n", "column 3"),
    ("string_links", links("1 2 900").replace("\n", "\r"), "carriage return"),
    ("string_links", "<html>Please log in</html>\n", "lacks 'protein1'"),
    ("string_map", table("9606,9606.ENSP1,11"), "column 2 should hold 'entrez'"),
    ("string_map", table("11,9606,9606.ENSP1"), "column 1"),
    ("uniprot_map", "", "it has no rows"),
    ("goa", "new\t" + FILES["goa"].partition("\n")[2], "18 tab-separated columns"),
    ("goa", gaf("RUNE", "", "GO:1", "IDA"), "column 2"),
    ("sider", table("CID000000007,CID100000007,C0000009,PT,C0000009,Pallor"), "column 2"),
    ("sider", table("CID100000007,CID000000007,C0000009,C0000008,PT,Pallor"), "column 4"),
    ("disgenet", table("geneId,diseaseId,score,score/11,C0000001,0.9,0.1"), "'score' twice"),
    ("disgenet", table("geneId,diseaseId,score/11,C0000001,900"), "'900'"),
    ("drugcentral", dump(identifier="identifier,id_type,struct_id/7,PUBCHEM_CID,5"), "omop_relationship"),
    ("drugcentral", FILES["drugcentral"].replace("umls_cui", "cui"), "lacks 'umls_cui'"),
    ("drugcentral", FILES["drugcentral"].removesuffix("\\.\n\n"), "breaks off"),
    ("do", FILES["go"], "starts with DOID:"),
]


@pytest.mark.parametrize(("name", "text", "cause"), CHANGED, ids=[case[2] for case in CHANGED])
def test_a_changed_file_is_refused_by_name(tmp_path, name, text, cause):
    path = write(tmp_path, **{name: text}) / DATABASES[name].file_name
    with pytest.raises(UserError) as refusal:
        read_database(name, path, member=None)
    assert str(path) in str(refusal.value)
    assert cause in str(refusal.value)


def test_a_file_that_was_cut_short_is_refused(tmp_path):
    path = write(tmp_path) / DATABASES["string_links"].file_name
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(UserError, match="Download or save the file again"):
        read_database("string_links", path, member=None)


def test_columns_are_found_by_name_under_any_number_of_comments(tmp_path):
    text = "\ufeff# one\n\n# two\ncombined_score new protein2 protein1\r\n900 x 9606.ENSP2 9606.ENSP1\r\n\r\n"
    assert scores(build(tmp_path, "GENE_GENE", undirected=True, string_links=text).edges) == {"11 12": "900"}


def test_a_long_file_loses_no_row_between_blocks_and_reports_a_stray_id(tmp_path, monkeypatch):
    monkeypatch.setattr("kg_assets.sources.build.table.BLOCK_BYTES", 1000)
    text = links("/".join(f"1 2 {score}" for score in range(700))) + "9606.ENSP1 stray 5\n"
    graph = build(tmp_path, "GENE_GENE", string_links=text)
    assert (graph.report["read"].item(), graph.unmapped["id"].item()) == (701, "stray")
    assert scores(graph.edges)["11 12"] == "699"


@pytest.mark.parametrize(
    "header",
    [
        "ncbi_gene_id,gene_symbol,hpo_id,hpo_name",
        "#Format: entrez-gene-id<tab>entrez-gene-symbol<tab>HPO-Term-Name<tab>HPO-Term-ID",
    ],
)
def test_hpo_genes_are_read_under_the_new_header_and_the_mislabelled_old_one(tmp_path, header):
    graph = build(tmp_path, "GENE_PHENOTYPE", hpo_genes=table(f"{header}/11,RUNE1,HP:1,Pallor"))
    assert scores(graph.edges) == {"11 HP:1": None}


def test_todays_hpo_annotations_stand_in_for_both_of_the_old_files(tmp_path):
    text = table("#version: 1/database_id,qualifier,hpo_id,evidence/OMIM:100,,HP:1,PCS/OMIM:100,NOT,HP:2,TAS")
    graph = build(tmp_path, "DIS_PHENOTYPE", hpo_diseases=text, hpo_negated=text)
    assert (scores(graph.edges), scores(graph.negatives)) == ({"DOID:1 HP:1": "PCS"}, {"DOID:1 HP:2": "TAS"})
