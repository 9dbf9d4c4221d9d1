from kg_assets_tests.command import Command


def test_add_prints_the_nodes_the_edges_and_what_was_dropped(tmp_path):
    rows = [f"x{j},cures,d{i}" for i in range(5) for j in range(4)] + ["d0,binds,p"] * 2
    (tmp_path / "kg.csv").write_text("\n".join(rows))
    command = Command(tmp_path / "data")
    result = command("add", "mine", tmp_path / "kg.csv", "--target", "cures", "--disease-first")
    assert {" ".join(line.split()) for line in result.stdout.splitlines()} >= {
        "drug 5 0 d0",
        "disease 4 0 x0",
        "cures drug disease target 20",
        "binds drug untyped context 1",
        "1 repeated edges",
        "Target pairs (random split): 16 train, 2 valid, 2 test",
    }
    assert "kg-assets run mine" in result.stderr


def test_add_refuses_a_name_that_leaves_the_data_folder(tmp_path):
    result = Command(tmp_path / "data")("add", "../x", tmp_path / "kg.csv", check=False)
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "cannot be a graph's name" in result.stderr
