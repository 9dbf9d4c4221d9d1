"""Every edge type of OpenBioLink (Breit et al. 2020), by source, and where names come from."""

from kg_assets.databases import ids
from kg_assets.databases.declaration import End, Grade, IdKind, Link, Naming, Number, Rows

SYMMETRIC = ("GENE_GENE", "GENE_BINDING_GENE", "GENE_PTMOD_GENE")
TARGET = "DIS_DRUG"

_COMBINED = Number("score", {"low": 0, "medium": 400, "high": 700})
_DISGENET = Number("score", {"low": 0, "medium": 0.4, "high": 0.7})
_GO_EVIDENCE = Grade(
    "evidence",
    weak=("IEA",),
    strong=(
        *("ND", "NAS", "RCA", "IGC", "ISM", "ISA", "ISO", "ISS", "IRD", "IKR", "IBD", "IBA", "IC", "TAS"),
        *("HEP", "HGI", "HMP", "HDA", "HTP", "IEP", "IGI", "IMP", "IPI", "IDA", "EXP"),
    ),
)
_HPO_EVIDENCE = Grade("evidence", weak=("IEA",), strong=("TAS", "ICE", "PCS"))
_BGEE_QUALITY = Grade(
    "quality",
    weak=("NA", "poor quality", "low quality", "bronze quality", "silver quality"),
    strong=("high quality", "gold quality"),
)

_MODES = ("activation", "catalysis", "expression", "inhibition", "reaction")
_ACTING = {"directional": "t", "acting": "t"}
_STEREO = "CIDs.*"
_NOT = {"qualifier": r"(?i)(.*\|)?NOT(\|.*)?"}

_GENE = End("gene", ids.GENE)
_ENSEMBL = End("gene", ids.ENSEMBL)
_ACCESSION = End("accession", ids.ACCESSION)
_PHENOTYPE = End("term", ids.PHENOTYPE)
_ANATOMY = End("anatomy", ids.ANATOMY)
_PATHWAY = End("pathway", ids.PATHWAY)
_STRUCTURE = End("drug", ids.STRUCTURE)

# Ontology edges keep their ids as written, so these kinds have no steps.
_TERMS = {
    "DO": IdKind("DO", "disease"),
    "HPO": IdKind("HPO", "phenotype"),
    "GO": IdKind("GO", "gene function"),
    "UBERON": IdKind("anatomy", "anatomy"),
}


def _string(relation: str, table: str, **where: str) -> Link:
    return Link(
        relation, "STRING", Rows(table, where), End("a", ids.PROTEIN), End("b", ids.PROTEIN), _COMBINED
    )


def _string_action(effect: str, **where: str) -> Link:
    return _string(f"GENE_{effect.upper()}_GENE", "string_actions", **where)


def _stitch_action(effect: str, **where: str) -> Link:
    rows, ends = (
        Rows("stitch_actions", {"a": _STEREO, **where}),
        (End("a", ids.CHEMICAL), End("b", ids.PROTEIN)),
    )
    return Link(f"DRUG_{effect.upper()}_GENE", "STITCH", rows, *ends, _COMBINED)


def _bgee(relation: str, table: str, *, call: str, opposite: str) -> list[Link]:
    return [
        Link(
            relation, "Bgee", Rows(table, {"call": said}), _ENSEMBL, _ANATOMY, _BGEE_QUALITY, said == opposite
        )
        for said in (call, opposite)
    ]


def _hpo_diseases(rows: Rows, *, negative: bool) -> Link:
    disease = End(("database", "number"), ids.OMIM_DISEASE)
    return Link("DIS_PHENOTYPE", "HPO", rows, disease, _PHENOTYPE, _HPO_EVIDENCE, negative)


def _drugcentral(use: str, *, negative: bool) -> Link:
    rows = Rows("drugcentral.omop_relationship", {"use": use})
    return Link(TARGET, "DrugCentral", rows, End("umls", ids.UMLS_DISEASE), _STRUCTURE, negative=negative)


def _hierarchy(source: str, tag: str) -> Link:
    kind = _TERMS[source]
    # Uberon's file also holds the parts of other ontologies that it refers to.
    own = dict.fromkeys(("term", "value"), ids.NODE_SHAPES["anatomy"]) if source == "UBERON" else {}
    rows = Rows(source.lower(), {"tag": tag, **own})
    return Link(tag.upper(), source, rows, End("term", kind), End("value", kind))


LINKS = (
    _string("GENE_GENE", "string_links"),
    *(_string_action(mode, mode=mode, directional="f") for mode in ("binding", "ptmod")),
    *(_string_action(mode, mode=mode, **_ACTING) for mode in _MODES),
    _string_action("bindact", mode="binding", action="activation", **_ACTING),
    _string_action("bindinh", mode="binding", action="inhibition", **_ACTING),
    Link(
        "GENE_DRUG",
        "STITCH",
        Rows("stitch_links", {"chemical": _STEREO}),
        End("protein", ids.PROTEIN),
        End("chemical", ids.CHEMICAL),
        _COMBINED,
    ),
    *(_stitch_action(mode, mode=mode) for mode in ("binding", *_MODES)),
    _stitch_action("predbind", mode="pred_bind"),
    _stitch_action("bindact", mode="binding", action="ac|activation"),
    _stitch_action("bindinh", mode="binding", action="in|inhibition"),
    Link("GENE_GO", "GOA", Rows("goa", unless=_NOT), _ACCESSION, End("term", ids.FUNCTION), _GO_EVIDENCE),
    Link("GENE_DIS", "DisGeNET", Rows("disgenet"), _GENE, End("disease", ids.UMLS_DISEASE), _DISGENET),
    Link("GENE_PATHWAY", "CTD", Rows("ctd"), _GENE, _PATHWAY),
    *_bgee("GENE_EXPRESSED_ANATOMY", "bgee_calls", call="present", opposite="absent"),
    *_bgee("GENE_OVEREXPRESSED_ANATOMY", "bgee_differential", call="over-.*", opposite="under-.*"),
    *_bgee("GENE_UNDEREXPRESSED_ANATOMY", "bgee_differential", call="under-.*", opposite="over-.*"),
    Link("GENE_PHENOTYPE", "HPO", Rows("hpo_genes"), _GENE, _PHENOTYPE),
    _hpo_diseases(Rows("hpo_diseases", unless=_NOT), negative=False),
    _hpo_diseases(Rows("hpo_negated", where=_NOT), negative=True),
    Link(
        "DRUG_PHENOTYPE",
        "SIDER",
        Rows("sider"),
        End("compound", ids.CHEMICAL),
        End("umls", ids.UMLS_PHENOTYPE),
    ),
    _drugcentral("indication", negative=False),
    _drugcentral("contraindication", negative=True),
    *(_hierarchy(source, "is_a") for source in _TERMS),
    *(_hierarchy(source, "part_of") for source in ("GO", "UBERON")),
)

NAMINGS = (
    *(
        Naming(Rows(source.lower(), {"tag": "name"}), End("term", kind), "value")
        for source, kind in _TERMS.items()
    ),
    Naming(ids.DO_CODES, End("code", ids.DO_CODE)),
    Naming(Rows("drugcentral.structures"), _STRUCTURE),
    Naming(Rows("ctd"), _PATHWAY),
    *(Naming(Rows(table), _GENE, "symbol") for table in ("ctd", "hpo_genes", "disgenet")),
    Naming(Rows("goa"), _ACCESSION, "symbol"),
    *(Naming(Rows(table), _ENSEMBL, "symbol") for table in ("bgee_calls", "bgee_differential")),
    *(Naming(Rows(table), _ANATOMY) for table in ("bgee_calls", "bgee_differential")),
)
"""Best first."""

EDGE_TYPES = tuple(dict.fromkeys(link.relation for link in LINKS))
SOURCES = tuple(dict.fromkeys(link.source for link in LINKS))
