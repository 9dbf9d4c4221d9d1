import bz2
import gzip
import io
import lzma
import zipfile

import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from kg_assets.errors import UserError
from kg_assets.graph import limits
from kg_assets.settings.file import File
from kg_assets.sources.layout import EDGES, NODES
from kg_assets.sources.tables import read_table

ROWS = [("d1", "treats", "x1"), ("d2", "binds", "p1")]
CLEAN = b"d1\ttreats\tx1\nd2\tbinds\tp1\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def parquet(rows, names):
    buffer = io.BytesIO()
    pl.DataFrame(rows, schema=names, orient="row").write_parquet(buffer)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "graph[1].csv"

    def read(content, kind=EDGES, **settings):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(path, kind, File(path=str(path), **settings))
        return table.select(kind.required).rows() if kind is EDGES else table.rows(named=True)

    return read


SAVED_AS = {
    "headerless": CLEAN,
    "head": b"head\trelation\ttail\n" + CLEAN,
    "metaedge": b"source\tmetaedge\ttarget\n" + CLEAN,
    "subject": "Subject,Predicate,Object\nd1,treats,x1\nd2,binds,p1",
    "reordered": "source\ttarget\trelation\nd1\tx1\ttreats\nd2\tp1\tbinds\n",
    "index and score": ",head,relation,tail,score,source\n0,d1,treats,x1,0.5,a\n1,d2,binds,p1,,b\n",
    "one unknown name": "medicine,relation,target\nd1,treats,x1\nd2,binds,p1\n",
    "headerless score": "d1\ttreats\tx1\nd2\tbinds\tp1\t900\n",
    "semicolons": "sep=;\nd1;treats;x1\nd2;binds;p1\n",
    "spaces": "d1 treats  x1\nd2 binds p1\n",
    "crlf and mark": b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
    "cr": CLEAN.replace(b"\n", b"\r"),
    "blank rows": "\n\nd1,treats,x1\n,,\n \nd2,binds,p1\n\n",
    "title": "My graph, second draft\n\nhead,relation,tail\nd1,treats,x1\nd2,binds,p1\n",
    "title and no header": b"My graph\n" + CLEAN,
    "padded": 'head , relation , tail\n d1 , "treats", x1\xa0\nd2,binds,p1,\n',
    "quoted tsv": '"d1"\t"treats"\t"x1"\n"d2"\t"binds"\t"p1"\n',
    "joined files": "head,relation,tail\nd1,treats,x1\nhead,relation,tail\nd2,binds,p1\n",
    "note of two lines": 'head,relation,tail,note\nd1,treats,x1,"a\nb"\nd2,binds,p1,\n',
    "gzip": gzip.compress(CLEAN),
    "bzip2": bz2.compress(CLEAN),
    "xz": lzma.compress(CLEAN),
    "zstd": pa.compress(CLEAN, "zstd", asbytes=True),
    "zip": zipped({"kg/graph.tsv": CLEAN, "__MACOSX/kg/._graph.tsv": b"\0"}),
    "parquet": parquet([row[::-1] for row in ROWS], ["tail", "relation", "head"]),
    "unnamed parquet": gzip.compress(parquet(ROWS, ["a", "b", "c"])),
    "xlsx": workbook(
        empty=[], notes=[("a", "b", "c")], edges=[("Title",), (), ("Head", "Relation", "Tail"), *ROWS]
    ),
    "headerless xlsx": workbook(edges=ROWS),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_a_graph_gives_the_same_rows(read, form):
    assert read(SAVED_AS[form]) == ROWS


@pytest.mark.parametrize("first", ["s treats t", "drug1 treats disease1", "drug target protein"])
def test_a_first_row_that_only_resembles_a_header_is_kept(read, first):
    assert read(first.replace(" ", "\t").encode() + b"\n" + CLEAN) == [tuple(first.split()), *ROWS]


def test_ids_stay_as_typed(read):
    rows = [(text, "treats", "x") for text in ("nan", "NA", "null", "None", "001", "1", "1.0", "1e3", "#1")]
    assert read("\n".join(map(",".join, rows))) == rows
    assert read(workbook(edges=rows)) == rows


def test_whole_numbers_in_typed_files_are_read_as_they_show(read):
    rows = [(1, "treats", 20000000)]
    assert read(workbook(edges=rows)) == read(parquet(rows, ["h", "r", "t"])) == [("1", "treats", "20000000")]


def test_quotes_and_commas_in_a_name_swallow_nothing(read):
    assert read('"2,4-D",binds,5\'-nucleotidase\n5" cap,binds,p\nd,binds,"a ""b"""\n') == [
        ("2,4-D", "binds", "5'-nucleotidase"),
        ('5" cap', "binds", "p"),
        ("d", "binds", 'a "b"'),
    ]
    assert read(b'"\tbinds\t"a, b, c\n' + CLEAN) == [('"', "binds", '"a, b, c'), *ROWS]


CELL = st.text("ab,;'\"é 1", min_size=1, max_size=6).map(lambda text: f"n{' '.join(text.split())}n")


@given(rows=st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=5), separator=st.sampled_from(",;\t"))
def test_what_polars_writes_is_read_back(read, rows, separator):
    assert (
        read(pl.DataFrame(rows, schema=EDGES.required, orient="row").write_csv(separator=separator)) == rows
    )


def test_settings_name_columns_by_position_or_by_header(read):
    assert read("treats,d1,x1\nbinds,d2,p1", columns={"relation": 1, "head": 2, "tail": 3}) == ROWS
    assert read(b"a\tb\tc\n" + CLEAN, header=True) == ROWS
    assert read("s,p,o\n", header=False) == [("s", "p", "o")]
    columns = {"head": ["db", "key"], "relation": "verb", "tail": 4}
    text = "db,key,verb,to,ok\nA,1,treats,x,y\nA,2,treats,x,n\n"
    assert read(text, columns=columns, where={"ok": "y"}) == [("A:1", "treats", "x")]


def test_a_nodes_file_needs_only_some_of_its_cells(read):
    assert read('Kind\tID\tname\ndrug\td1\t"A ""b"""\ngene\tp1\n', NODES) == [
        {"id": "d1", "name": 'A "b"', "type": "drug"},
        {"id": "p1", "name": None, "type": "gene"},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + b"\nd3\ttreats\n", r"graph\[1\].csv, line 4: the tail is missing"),
        (b"Title\nhead\trelation\ttail\n" + CLEAN + b"d3\t\tx\n", "line 5: the relation is missing"),
        ('h,r,t,note\na,b,c,"1\n2"\n,b,c,\n', "line 4: the head is missing"),
        (workbook(edges=[(), *ROWS, ("d3", "treats")]), "line 4: the tail is missing"),
        ("d1,treats,x1\nd2,treats,x1\n2,4-D,treats,x1\n", "line 3: 4 cells where 3 were expected"),
        (CLEAN + b'"d\t3"\ttreats\tx1\n', "line 3: 4 cells"),
        ('d1,treats,x1\nd2,treats,"x2\nd3,treats,x3\n', "line 2: a quote is not closed"),
        ("d1,x1\nd2,x2\n", "needs the three columns"),
        ("head,relation,tail\n", "no rows"),
        ("head,relation,tail", "no rows"),
        ("", "is empty"),
        ("dé,treats,x".encode("cp1252"), "not UTF-8"),
        (CLEAN * 5000 + "dé\ttreats\tx".encode("cp1252"), "not UTF-8"),
        (CLEAN.decode().encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN)[:-9], "Download or save the file again"),
        (zipped({"a": CLEAN})[:-9], "Download or save the file again"),
        (b"PAR1 broken", "Download or save the file again"),
        (zipped({"xl/workbook.xml": "broken"}), "Download or save the file again"),
        (zipped({"a.tsv": CLEAN, "b.tsv": CLEAN}), "The archive holds: a.tsv, b.tsv"),
        ("<!DOCTYPE html>\n<p>Sign in</p>", "is a web page"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_faulty_file_is_refused_with_its_fault(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, lambda text: zipped({"a": text}), lambda text: zipped({"xl/workbook.xml": text})],
    ids=["gzip", "zip", "xlsx"],
)
def test_a_file_that_expands_too_far_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "ANY_EXPANSION_BYTES", 10**6)
    with pytest.raises(UserError, match="expands to more than"):
        read(pack(b"\n" * 5 * 10**6))


@pytest.mark.parametrize("form", ["headerless", "parquet"])
def test_too_many_rows_are_refused(read, monkeypatch, form):
    monkeypatch.setattr(limits, "MAX_ROWS", 1)
    with pytest.raises(UserError, match="has 2 rows, and the limit is 1"):
        read(SAVED_AS[form])
