import errno
import json

import pytest

from kg_assets.errors import UserError
from kg_assets.store.lineage import Slot
from kg_assets.store.shelf import NOTES, Shelf

SLOT = Slot("score_matrix", "mure")


@pytest.fixture
def shelf(tmp_path):
    return Shelf(str(tmp_path))


def test_an_output_is_found_only_by_its_own_fingerprint(shelf):
    manifest = shelf.put(SLOT, "old", [("a", b"1")])
    assert shelf.get(SLOT, shelf.find(SLOT, "old"), "a") == b"1"
    assert (shelf.find(SLOT, "old"), shelf.find(SLOT, "new")) == (manifest, None)


def test_a_write_that_fills_the_disk_leaves_the_earlier_output_and_nothing_else(shelf, tmp_path):
    def files():
        yield "a", b"2"
        raise OSError(errno.ENOSPC, "No space left on device")

    earlier = shelf.put(SLOT, "same", [("a", b"1")])
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(OSError, match="No space"):
        shelf.put(SLOT, "same", files())
    assert (shelf.find(SLOT, "same"), sorted(tmp_path.rglob("*"))) == (earlier, before)


def test_notes_are_kept_but_do_not_change_the_digest(shelf):
    first, second = (shelf.put(SLOT, key, [("a", b"1"), (NOTES, key.encode())]) for key in ("x", "y"))
    assert first.digest == second.digest
    assert shelf.get(SLOT, second, NOTES) == b"y"


def test_tidying_spares_a_write_in_progress_and_removes_an_abandoned_one(shelf, tmp_path):
    kept, _ = (shelf.put(SLOT, key, [("a", key.encode())]) for key in ("kept", "stale"))
    for version in ("1000-abandoned", "9999999999-writing"):
        (tmp_path / str(SLOT) / version).mkdir()
    shelf.keep_only(SLOT, [kept])
    assert set(shelf.names(str(SLOT))) == {"kept.json", kept.version, "9999999999-writing"}


def test_an_output_of_a_later_format_is_refused(shelf):
    shelf.replace(f"{SLOT}/key.json", json.dumps({"format": 2}).encode())
    with pytest.raises(UserError, match="later kg-assets"):
        shelf.find(SLOT, "key")
