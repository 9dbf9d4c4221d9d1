import csv
import zipfile

import polars as pl
import pytest

from kg_assets.errors import UserError
from kg_assets.store.exports import export

ROWS = pl.DataFrame({"drug": ["001", "1e3", "NA"], "name": ["=1+1", "{=1+1}", "@A1"], "score": [-1.5, 0, 2]})


def test_a_formula_is_text_in_csv_and_a_negative_score_stays_a_number(tmp_path):
    export(ROWS, tmp_path / "out.csv")
    cells = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert cells[1:] == [["001", "'=1+1", "-1.5"], ["1e3", "{=1+1}", "0.0"], ["NA", "'@A1", "2.0"]]


def test_a_sheet_holds_text_as_typed_and_no_formula(tmp_path):
    export(ROWS, tmp_path / "out.XLSX")
    assert (
        pl.read_excel(tmp_path / "out.XLSX").select("drug", "name").head(2).equals(ROWS.drop("score").head(2))
    )
    with zipfile.ZipFile(tmp_path / "out.XLSX") as book:
        assert b"</f>" not in book.read("xl/worksheets/sheet1.xml")


def test_an_export_replaces_an_earlier_file(tmp_path):
    (path := tmp_path / "out [1].parquet").write_text("earlier")
    export(ROWS, path)
    assert pl.read_parquet(path.read_bytes()).equals(ROWS)
    assert list(tmp_path.iterdir()) == [path]


def test_an_unknown_ending_or_a_folder_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"\.csv, \.xlsx, \.parquet"):
        export(ROWS, tmp_path / "out.doc")
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(UserError, match="Choose another file"):
        export(ROWS, tmp_path / "folder.csv")
