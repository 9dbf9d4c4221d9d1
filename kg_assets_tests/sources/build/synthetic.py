"""Small synthetic database files. A table is written with `,` between cells and `/` between rows."""

import gzip

from kg_assets.databases.files import DATABASES
from kg_assets.databases.links import EDGE_TYPES
from kg_assets.settings.build import BuildSettings
from kg_assets.sources.build.gather import planned_paths
from kg_assets.sources.build.graph import build_graph


def table(text):
    return "".join(row.replace(",", "\t") + "\n" for row in text.split("/"))


def links(text):
    """From rows such as `1 2 900`, where a number stands for a protein."""
    rows = (row.split() for row in text.split("/") if row)
    return "protein1 protein2 combined_score\n" + "".join(
        f"9606.ENSP{a} 9606.ENSP{b} {s}\n" for a, b, s in rows
    )


def obo(*terms):
    return "format-version: 1.2\n" + "".join("\n[Term]\n" + term.replace("/", "\n") + "\n" for term in terms)


def gaf(accession, qualifier, term, evidence):
    return "\t".join(["UniProtKB", accession, "RUNE", qualifier, term, "PMID:1", evidence, *"x" * 10]) + "\n"


def uniprot(accession, gene, ensembl):
    return (
        "\t".join([accession, "RUNE_HUMAN", gene, *[""] * 9, "9606", *[""] * 5, ensembl, "", "", ""]) + "\n"
    )


def dump(**tables):
    """Each table's first row names its columns."""
    blocks = []
    for name, text in tables.items():
        header, _, rows = text.partition("/")
        blocks.append(f"COPY public.{name} ({header.replace(',', ', ')}) FROM stdin;\n{table(rows)}\\.\n\n")
    return "SET client_encoding = 'UTF8';\n" + "".join(blocks)


FILES = {
    "string_links": links("1 2 900/2 3 800"),
    "string_map": table("9606,11,9606.ENSP1/9606,12,9606.ENSP2/9606,13|14,9606.ENSP3"),
    "uniprot_map": uniprot("P11111", "11", "ENSG1.7") + uniprot("P22222", "12; 13", "ENSG2.1; ENSG3.1"),
    "goa": "!gaf-version: 2.2\n" + gaf("P11111", "enables", "GO:1", "IDA"),
    "go": obo("id: GO:1/name: glowing", "id: GO:2/name: humming/alt_id: GO:9/is_a: GO:1 ! glowing"),
    "do": obo("id: DOID:1/name: curse/xref: MIM:100", "id: DOID:2/name: hex/is_a: DOID:1"),
    "hpo": obo('id: HP:1/name: pallor/xref: UMLS:C0000009 "Pale"', "id: HP:2/name: hiccups"),
    "uberon": obo("id: UBERON:1/name: wing"),
    "disgenet": table("geneId,geneSymbol,diseaseId,score/   11,RUNE1,C0000001,0.9"),
    "disgenet_map": "diseaseId|name|vocabulary|code\n"
    "C0000001|Curse|DO|1\nC0000002|Hex|DO|2\nC0000002|Hex|MSH|D1\n",
    "ctd": "# Fields:\n" + table("# GeneSymbol,GeneID,PathwayName,PathwayID/#/RUNE1,11,Brewing,KEGG:hsa_M1"),
    "sider": table("CID100000007,CID000000007,C0000009,PT,C0000009,Pallor"),
    "drugcentral": dump(
        omop_relationship="id,struct_id,relationship_name,umls_cui/1,5,indication,C0000001/"
        "2,5,contraindication,C0000002/3,5,indication,\\N",
        label="id,text/COPY public.identifier (a) FROM stdin;",
        identifier="id,identifier,id_type,struct_id/1,7,PUBCHEM_CID,5/2,8,CHEBI,5",
        structures="cd_id,id,name/1,5,potion",
    ),
}


def write(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in (FILES | files).items():
        path, content = folder / DATABASES[name].file_name, text.encode()
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return folder


def only(*edge_types, **settings):
    return BuildSettings(leave_out_edge_types=sorted(set(EDGE_TYPES) - set(edge_types)), **settings)


def build(folder, *edge_types, quality="none", undirected=False, **files):
    settings = only(*edge_types, quality=quality, undirected=undirected, folder=str(write(folder, **files)))
    return build_graph(planned_paths(settings, folder), settings)


def scores(edges):
    """By `head tail`, without the prefix of genes."""
    rows = edges.select("head", "tail", "score").rows()
    return {f"{head} {tail}".replace("NCBIGENE:", ""): score for head, tail, score in rows}
