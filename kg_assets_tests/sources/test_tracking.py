import pytest

from kg_assets.errors import UserError
from kg_assets.graph import limits
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.registry import parse_settings


def fetched(publisher, folder, path="/kg.tsv", **file):
    settings = KgSettings(source={"edges": {"url": publisher.url + path, **file}})
    return fetch_sources(settings, folder)


@pytest.mark.parametrize("sends_etag", [True, False])
def test_a_tracked_url_gives_its_newest_version(publisher, folder, sends_etag):
    publisher.sends_etag = sends_etag
    for content in (b"first", b"first", b"second"):
        publisher.files["/kg.tsv"] = content
        assert fetched(publisher, folder, track=True).paths["edges"].read_bytes() == content
    assert publisher.not_modified == sends_etag


def test_an_untracked_url_is_requested_once(publisher, folder):
    for content in (b"first", b"second"):
        publisher.files["/kg.tsv"] = content
        assert fetched(publisher, folder).paths["edges"].read_bytes() == b"first"
    assert len(publisher.requests) == 1


def test_a_tracked_url_that_has_gone_leaves_the_copy_in_use(publisher, folder, capsys):
    publisher.files["/kg.tsv"] = b"first"
    fetched(publisher, folder, track=True)
    del publisher.files["/kg.tsv"]
    assert fetched(publisher, folder, track=True).paths["edges"].read_bytes() == b"first"
    assert "Using the copy here" in capsys.readouterr().err


def test_a_broken_update_keeps_the_copy_and_is_tried_again(publisher, folder):
    publisher.files["/kg.tsv"] = b"first"
    path = fetched(publisher, folder, track=True).paths["edges"]
    publisher.files["/kg.tsv"], publisher.break_off = b"second", 4
    with pytest.raises(UserError, match="broke off"):
        fetched(publisher, folder, track=True)
    assert path.read_bytes() == b"first"
    assert fetched(publisher, folder, track=True).paths["edges"].read_bytes() == b"second"


def test_a_download_past_the_limit_is_ended_and_not_kept(publisher, folder, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    publisher.files["/kg.tsv"] = bytes(101)
    with pytest.raises(UserError, match="limit is 100"):
        fetched(publisher, folder)
    assert not [path for path in folder.downloads.rglob("*") if path.is_file()]


def test_a_token_in_a_url_is_neither_printed_nor_recorded(publisher, folder, capsys):
    publisher.files["/kg.tsv?token=secret"] = b"first"
    files = fetched(publisher, folder, "/kg.tsv?token=secret", track=True)
    assert "secret" not in repr(files) + capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (f'url = "http://127.0.0.1/kg.tsv", track = true, sha256 = "{"0" * 64}"', "pinned or tracked"),
        ('url = "http://me:secret@127.0.0.1/kg.tsv"', "netrc"),
    ],
)
def test_contradictory_or_unsafe_sources_are_refused(folder, file, message):
    with pytest.raises(UserError, match=message) as refusal:
        parse_settings(folder, "kg", f"source.edges = {{ {file} }}")
    assert "secret" not in str(refusal.value)
