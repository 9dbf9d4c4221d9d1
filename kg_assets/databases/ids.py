"""The types of node, and how each kind of id becomes a node's CURIE."""

from kg_assets.databases.declaration import IdKind, Lookup, Rewrite, Rows

NODE_SHAPES = {
    "protein": r"NCBIGENE:\d+",
    "drug": r"PUBCHEM\.COMPOUND:\d+",
    "disease": r"DOID:\d+",
    "phenotype": r"HP:\d+",
    "gene function": r"GO:\d+",
    "anatomy": r"(UBERON|CL):\d+",
    "pathway": r"(KEGG|REACTOME):\S+",
}
"""An id that ends up in any other shape counts as unmapped."""


def _primary(ontology: str) -> Lookup:
    return Lookup(Rows(ontology, {"tag": "alt_id"}), "value", "term", keeps_others=True)


def _xref(ontology: str, prefix: str) -> Lookup:
    return Lookup(Rows(ontology, {"tag": "xref", "value": f"{prefix}:.*"}), "value", "term")


_AS_GENE = Rewrite("^", "NCBIGENE:")
_AS_COMPOUND = Rewrite("^0*", "PUBCHEM.COMPOUND:")
_AS_DISEASE = Rewrite("^(DOID:)?", "DOID:")
DO_CODES = Rows("disgenet_map", {"vocabulary": "DO"})

GENE = IdKind("NCBI gene", "protein", (_AS_GENE,))
PROTEIN = IdKind("STRING protein", "protein", (Lookup(Rows("string_map"), "protein", "gene"), _AS_GENE))
ACCESSION = IdKind("UniProt", "protein", (Lookup(Rows("uniprot_map"), "accession", "gene"), _AS_GENE))
ENSEMBL = IdKind("Ensembl gene", "protein", (Lookup(Rows("uniprot_map"), "ensembl", "gene"), _AS_GENE))

CHEMICAL = IdKind("STITCH chemical", "drug", (Rewrite("^CID[s0]", ""), _AS_COMPOUND))
STRUCTURE = IdKind(
    "DrugCentral structure",
    "drug",
    (Lookup(Rows("drugcentral.identifier", {"type": "PUBCHEM_CID"}), "drug", "identifier"), _AS_COMPOUND),
)

DO_CODE = IdKind("DO", "disease", (_AS_DISEASE,))
UMLS_DISEASE = IdKind("UMLS", "disease", (Lookup(DO_CODES, "umls", "code"), _AS_DISEASE, _primary("do")))
OMIM_DISEASE = IdKind("OMIM", "disease", (_xref("do", "O?MIM"), _primary("do")))

PHENOTYPE = IdKind("HPO", "phenotype", (_primary("hpo"),))
UMLS_PHENOTYPE = IdKind("UMLS", "phenotype", (Rewrite("^", "UMLS:"), _xref("hpo", "UMLS"), _primary("hpo")))
FUNCTION = IdKind("GO", "gene function", (_primary("go"),))
ANATOMY = IdKind("anatomy", "anatomy", (_primary("uberon"),))
PATHWAY = IdKind("pathway", "pathway", (Rewrite("^REACT:", "REACTOME:"), Rewrite("hsa_M", "M")))

SPELLINGS = (Rewrite(r"^(ENSG\d+)\.\d+$", "${1}"), Rewrite("^MIM:", "OMIM:"))
"""Applied to both sides of a lookup: UniProt now gives Ensembl ids a version, and DO writes OMIM as MIM."""
