import base64
import gzip
import json

import pytest

from kg_assets.report.rendering import render

NAMES = ["a drug", "a disease", "WWOX-MAMDC2-AS1-WDR45B", "Mitochondrial Import Membrane Translocase 44"]
PATH = {"first": 2, "second": 3, "into": "binds", "between": "interacts", "out_of": "involves"}
BOXES = """nodes => nodes.map(node =>
    [node.querySelector("text").getBBox().width, node.querySelector("rect").getBBox().width])"""


@pytest.mark.parametrize("width", [1280, 375])
def test_long_protein_names_stay_inside_their_boxes(open_report, tmp_path, width):
    data = {"nodes": {"name": NAMES, "link": [None] * 4}, "wording": []}
    packed = base64.b64encode(gzip.compress(json.dumps(data).encode())).decode()
    (path := tmp_path / "diagram.html").write_text(
        f"""<!doctype html><meta charset="utf-8"><style>{render("report.css")}</style>
        <script id="data" type="text/plain">{packed}</script>
        <script type="module">{render("elements.js")}{render("evidence.js")}
        const drawn = diagram({{drug: 0, disease: 1}}, [{json.dumps(PATH)}], {width});
        document.body.append(html("div", {{id: "browser", class: "diagram"}}, drawn));
        </script>""",
        encoding="utf-8",
    )
    boxes = open_report(path, width).locator(".protein").evaluate_all(BOXES)
    assert [box / 2 < text <= box for text, box in boxes] == [True, True]
