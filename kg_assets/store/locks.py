"""One command at a time makes a graph. The system lets go of a lock if its holder is killed."""

from filelock import BaseFileLock, FileLock, Timeout

from kg_assets.store.graph_store import GraphStore


def run_lock(store: GraphStore) -> BaseFileLock:
    return FileLock(store.folder.cache / "locks" / f"{store.name}.lock")


def is_being_run(store: GraphStore) -> bool:
    try:
        with run_lock(store).acquire(blocking=False):
            return False
    except Timeout:
        return True
