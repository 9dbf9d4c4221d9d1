"""Each database file: what it holds, where it is published, and its columns."""

from kg_assets.databases.declaration import Column, Database, Dump, Ontology, Table

_NUMBER = r"\d+"
_PROTEIN = r"\d+\.ENSP\d+"
_CHEMICAL = r"CID[sm]\d+"
_ACCESSION = r"[A-Z]\d[A-Z\d]{4,8}(-\d+)?"
_ENSEMBL = r"(ENSG|LRG_)\d+(\.\d+)?"
_UMLS = r"C\d{7}"
_HPO = r"HP:\d+"
_EVIDENCE = "[A-Z]{2,4}"


def _id(shape: str, *names: str, at: int = 0) -> Column:
    return Column(names, shape, at, is_id=True)


def _name(*names: str, at: int = 0) -> Column:
    return Column(names, position=at, optional=True)


def _list(shape: str) -> str:
    return rf"({shape}([;|] *{shape})*)?"


def _actions(item: str, **more: Column) -> Table:
    return Table(
        {
            "a": _id(item, "item_id_a"),
            "b": _id(item, "item_id_b"),
            "mode": Column(("mode",), "[a-z_]{2,}"),
            "action": Column(("action",), "([a-z_]{2,})?"),
            "score": Column(("score",), _NUMBER),
            **more,
        }
    )


def _bgee(call: Column) -> Table:
    return Table(
        {
            "gene": _id(_ENSEMBL, "Gene ID"),
            "symbol": _name("Gene name"),
            # Recent releases also have calls for a cell type within an organ, which is no single node.
            "anatomy": _id(r"\w+:\w+( ∩ \w+:\w+)?", "Anatomical entity ID"),
            "name": _name("Anatomical entity name"),
            "call": call,
            "quality": Column(("Call quality",), "(gold|silver|bronze|high|low|poor) quality|NA"),
        }
    )


_COMBINED_SCORE = Column(("combined_score",), _NUMBER)

# The second names are those of phenotype.hpoa, which has since replaced both files.
_HPO_DISEASES = Table(
    {
        "database": _id(r"[A-Z][A-Za-z]+(:\d+)?", "disease-db", "database_id", at=1),
        "number": Column(("disease-identifier",), _NUMBER, 2, is_id=True, optional=True),
        "qualifier": Column(("negation", "qualifier"), "(?i)(NOT|SECONDARY|MILD|MODERATE|SEVERE)?", 4),
        "term": _id(_HPO, "HPO-ID", at=5),
        "evidence": Column(("evidence-code", "evidence"), _EVIDENCE, 7),
    },
    widths=(14, 15),
)

DATABASES = {
    "string_links": Database(
        "STRING's protein links",
        "https://stringdb-static.org/download/protein.links.v11.0/9606.protein.links.v11.0.txt.gz",
        Table(
            {"a": _id(_PROTEIN, "protein1"), "b": _id(_PROTEIN, "protein2"), "score": _COMBINED_SCORE},
            separators=" \t",
        ),
    ),
    "string_actions": Database(
        "STRING's protein actions",
        "https://stringdb-static.org/download/protein.actions.v11.0/9606.protein.actions.v11.0.txt.gz",
        _actions(
            _PROTEIN, directional=Column(("is_directional",), "[tf]"), acting=Column(("a_is_acting",), "[tf]")
        ),
    ),
    "string_map": Database(
        "STRING's map of proteins to genes",
        "http://string-db.org/mapping_files/entrez/human.entrez_2_string.2018.tsv.gz",
        Table(
            {
                "taxon": Column(("NCBI taxid",), "9606", 1),
                "gene": _id(_list(_NUMBER), "entrez", at=2),
                "protein": _id(_list(_PROTEIN), "STRING", at=3),
            },
            widths=(3,),
            is_map=True,
        ),
    ),
    "stitch_links": Database(
        "STITCH's chemical-protein links",
        "http://stitch.embl.de/download/protein_chemical.links.v5.0/9606.protein_chemical.links.v5.0.tsv.gz",
        Table(
            {
                "chemical": _id(_CHEMICAL, "chemical"),
                "protein": _id(_PROTEIN, "protein"),
                "score": _COMBINED_SCORE,
            }
        ),
    ),
    "stitch_actions": Database(
        "STITCH's chemical-protein actions",
        "http://stitch.embl.de/download/actions.v5.0/9606.actions.v5.0.tsv.gz",
        _actions(f"{_CHEMICAL}|{_PROTEIN}"),
    ),
    "uniprot_map": Database(
        "UniProt's map of accessions and Ensembl ids to genes",
        "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/idmapping/by_organism/"
        "HUMAN_9606_idmapping_selected.tab.gz",
        Table(
            {
                "accession": _id(_ACCESSION, "UniProtKB-AC", at=1),
                "gene": _id(_list(_NUMBER), "GeneID (EntrezGene)", at=3),
                "taxon": Column(("NCBI-taxon",), "9606", 13),
                "ensembl": _id(_list(_ENSEMBL), "Ensembl", at=19),
            },
            widths=(22,),
            is_map=True,
        ),
    ),
    "goa": Database(
        "the Gene Ontology's human annotations",
        "http://current.geneontology.org/annotations/goa_human.gaf.gz",
        Table(
            {
                "accession": _id(rf"{_ACCESSION}|CPX-\d+|URS\w+", "DB Object ID", at=2),
                "symbol": _name("DB Object Symbol", at=3),
                "qualifier": Column(("Qualifier",), r"((NOT|[a-z_]+)(\|(NOT|[a-z_]+))*)?", 4),
                "term": _id(r"GO:\d+", "GO ID", at=5),
                "evidence": Column(("Evidence Code",), _EVIDENCE, 7),
            },
            widths=(15, 17),
            comment="!",
        ),
    ),
    "disgenet": Database(
        "DisGeNET's curated gene-disease associations",
        "http://www.disgenet.org/static/disgenet_ap1/files/downloads/curated_gene_disease_associations.tsv.gz",
        Table(
            {
                "gene": _id(_NUMBER, "geneId"),
                "symbol": _name("geneSymbol"),
                "disease": _id(_UMLS, "diseaseId"),
                "score": Column(("score",), r"0|0?\.\d+|1(\.0+)?|\d(\.\d+)?[eE]-\d+"),
            }
        ),
    ),
    "disgenet_map": Database(
        "DisGeNET's map of UMLS ids to diseases",
        "http://www.disgenet.org/static/disgenet_ap1/files/downloads/disease_mappings.tsv.gz",
        Table(
            {
                "umls": _id(_UMLS, "diseaseId"),
                "vocabulary": _id(r"[A-Z][A-Za-z\d_-]*", "vocabulary"),
                "code": _id(r"\S*\d\S*", "code"),
                "name": _name("vocabularyName"),
            },
            separators="\t|",
            is_map=True,
        ),
    ),
    "ctd": Database(
        "CTD's gene-pathway associations",
        "http://ctdbase.org/reports/CTD_genes_pathways.tsv.gz",
        Table(
            {
                "gene": _id(_NUMBER, "GeneID"),
                "symbol": _name("GeneSymbol"),
                "pathway": _id(r"(KEGG|REACT|REACTOME):\S+", "PathwayID"),
                "name": _name("PathwayName"),
            }
        ),
    ),
    "bgee_calls": Database(
        "Bgee's calls of presence and absence",
        "https://www.bgee.org/ftp/current/download/calls/expr_calls/Homo_sapiens_expr_simple.tsv.gz",
        _bgee(Column(("Expression",), r"present|absent|\w+ ambiguity")),
    ),
    "bgee_differential": Database(
        "Bgee's calls of differential expression",
        "https://www.bgee.org/ftp/bgee_v13/download/calls/diff_expr_calls/"
        "Homo_sapiens_diffexpr-anatomy-simple.tsv.zip",
        _bgee(Column(("Differential expression",), r"(over-|under-|no diff )expression|\w+ ambiguity")),
    ),
    "hpo_genes": Database(
        "HPO's gene-phenotype annotations",
        "http://purl.obolibrary.org/obo/hp/hpoa/genes_to_phenotype.txt",
        Table(
            {
                "gene": _id(_NUMBER, "entrez-gene-id", "ncbi_gene_id"),
                "symbol": _name("entrez-gene-symbol", "gene_symbol"),
                # Some releases have the term's id under the heading of its name.
                "term": _id(_HPO, "HPO-Term-ID", "hpo_id", "HPO-Term-Name"),
            }
        ),
    ),
    "hpo_diseases": Database(
        "HPO's disease-phenotype annotations",
        "http://purl.obolibrary.org/obo/hp/hpoa/phenotype_annotation.tab",
        _HPO_DISEASES,
    ),
    "hpo_negated": Database(
        "HPO's negated disease-phenotype annotations",
        "http://purl.obolibrary.org/obo/hp/hpoa/phenotype_annotation_negated.tab",
        _HPO_DISEASES,
    ),
    "sider": Database(
        "SIDER's side effects",
        "http://sideeffects.embl.de/media/download/meddra_all_se.tsv.gz",
        Table(
            {
                "compound": _id(r"CID0\d+", "stereo compound", at=2),
                "umls": _id(_UMLS, "UMLS", at=3),
                "level": Column(("MedDRA type",), "(LLT|PT)?", 4),
            },
            widths=(6,),
        ),
    ),
    "drugcentral": Database(
        "DrugCentral's database dump",
        "https://unmtid-shinyapps.net/download/DrugCentral/20180826/drugcentral.dump.08262018.sql.gz",
        Dump(
            {
                "omop_relationship": Table(
                    {
                        "drug": _id(_NUMBER, "struct_id"),
                        "use": _id("[a-z][a-z -]+", "relationship_name"),
                        "umls": _id(f"({_UMLS})?", "umls_cui"),
                    }
                ),
                "identifier": Table(
                    {
                        "identifier": Column(("identifier",)),
                        "type": _id(r"[A-Z][\w -]+", "id_type"),
                        "drug": _id(_NUMBER, "struct_id"),
                    }
                ),
                "structures": Table({"drug": _id(_NUMBER, "id"), "name": _name("name")}, optional=True),
            }
        ),
    ),
    "do": Database(
        "the Disease Ontology",
        "https://raw.githubusercontent.com/DiseaseOntology/HumanDiseaseOntology/main/src/ontology/doid.obo",
        Ontology("DOID:"),
    ),
    "hpo": Database(
        "the Human Phenotype Ontology",
        "https://raw.githubusercontent.com/obophenotype/human-phenotype-ontology/master/hp.obo",
        Ontology("HP:"),
    ),
    "go": Database("the Gene Ontology", "http://purl.obolibrary.org/obo/go/go-basic.obo", Ontology("GO:")),
    "uberon": Database(
        "the Uberon anatomy ontology", "http://ontologies.berkeleybop.org/uberon/ext.obo", Ontology("UBERON:")
    ),
}
