import hashlib

import pytest

from kg_assets.errors import UserError
from kg_assets.graph import limits
from kg_assets.settings.kg import KgSettings
from kg_assets.sources import digests
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.files import local_files
from kg_assets.sources.load import load_graph

BODY = b"d1\ttreats\tx1\n" * 100
SHA256 = hashlib.sha256(BODY).hexdigest()


def settings_for(edges, **source):
    return KgSettings.model_validate({"about": {"licence": "CC0"}, "source": {"edges": edges, **source}})


def downloaded(folder):
    return [path for path in folder.downloads.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_with_progress_and_its_licence_on_stderr(publisher, folder, capsys):
    publisher.files["/kg.tsv"] = BODY
    settings = settings_for({"url": f"{publisher.url}/kg.tsv", "sha256": SHA256})
    first = fetch_sources(settings, folder)
    assert first == fetch_sources(settings, folder)
    assert publisher.requests == ["/kg.tsv"]
    assert [(file.role, file.sha256, file.size) for file in first.files] == [("edges", SHA256, len(BODY))]
    assert downloaded(folder) == local_files(settings, folder)
    output = capsys.readouterr()
    assert (output.out, "CC0" in output.err, "100%" in output.err) == ("", True, True)


def test_a_broken_transfer_is_tried_again(publisher, folder):
    publisher.files["/kg.tsv"], publisher.break_off = BODY, 2
    assert fetch_sources(settings_for(f"{publisher.url}/kg.tsv"), folder).files[0].sha256 == SHA256


@pytest.mark.parametrize(
    ("path", "break_off", "sha256", "message"),
    [("/kg.tsv", 9, "", "broke off"), ("/kg.tsv", 0, "0" * 64, "wrong SHA-256"), ("/gone", 0, "", "404")],
)
def test_a_failed_download_leaves_no_file(publisher, folder, path, break_off, sha256, message):
    publisher.files["/kg.tsv"], publisher.break_off = BODY, break_off
    with pytest.raises(UserError, match=message):
        fetch_sources(settings_for({"url": publisher.url + path, "sha256": sha256}), folder)
    assert downloaded(folder) == []


def test_offline_the_error_says_where_to_put_the_file_and_a_whole_copy_there_is_used(closed_url, folder):
    settings = settings_for({"url": f"{closed_url}/kg.tsv", "sha256": SHA256})
    (path,) = local_files(settings, folder)
    with pytest.raises(UserError, match="no connection") as refusal:
        fetch_sources(settings, folder)
    assert f"{closed_url}/kg.tsv" in str(refusal.value)
    assert f"{path.parent} under the name kg.tsv" in str(refusal.value)
    path.write_bytes(BODY[:-1])
    with pytest.raises(UserError, match="not a whole copy"):
        fetch_sources(settings, folder)
    path.write_bytes(BODY)
    assert fetch_sources(settings, folder).paths == {"edges": path}


def test_offline_one_error_lists_every_file_that_is_needed(closed_url, folder):
    source = {role: f"{closed_url}/{role}.tsv" for role in ("train", "valid", "test")}
    with pytest.raises(UserError) as refusal:
        fetch_sources(KgSettings.model_validate({"source": source}), folder)
    assert all(url in str(refusal.value) for url in source.values())


def test_files_of_one_name_from_two_places_are_kept_apart(closed_url, folder):
    settings = settings_for(f"{closed_url}/a/kg.tsv", nodes=f"{closed_url}/b/kg.tsv")
    assert len(local_files(settings, folder)) == 2


def test_without_its_names_a_graph_goes_on_with_ids(publisher, closed_url, folder, capsys):
    publisher.files = {"/kg": BODY, "/good": b"id,name\nd1,Potion", "/junk": b"<html>Moved</html>"}
    names = {"gone": f"{closed_url}/gone", "junk": f"{publisher.url}/junk", "good": f"{publisher.url}/good"}
    settings = settings_for(f"{publisher.url}/kg", names=names)
    files = fetch_sources(settings, folder)
    assert files.missing == ["names.gone"]
    assert load_graph(files, settings).nodes["name"].to_list() == ["Potion", "x1"]
    assert capsys.readouterr().err.count("Going on with ids") == 2


def test_a_relative_path_starts_at_the_settings_file_and_must_exist_and_fit(folder, monkeypatch):
    with pytest.raises(UserError, match="There is no file"):
        fetch_sources(settings_for("kg.tsv"), folder)
    (folder.graphs / "kg.tsv").write_bytes(BODY)
    assert fetch_sources(settings_for("kg.tsv"), folder).files[0].sha256 == SHA256
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(UserError, match="the limit is 1,000"):
        fetch_sources(settings_for("kg.tsv"), folder)


def test_a_file_whose_checksum_is_noted_is_read_again_only_once_it_changes(folder, monkeypatch):
    monkeypatch.setattr(digests, "_CLOCK_GRAIN_SECONDS", -1)
    (path := folder.graphs / "kg.tsv").write_bytes(BODY[:-1])
    digests.source_digest(path, folder)
    path.write_bytes(BODY)
    assert fetch_sources(settings_for("kg.tsv"), folder).files[0].sha256 == SHA256
    assert digests.source_digest(path, folder) == SHA256
    monkeypatch.delattr(hashlib, "file_digest")
    assert fetch_sources(settings_for("kg.tsv"), folder).files[0].sha256 == SHA256
