"""Download one file whole, within the size limit, or say why that failed."""

import sys
from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.graph import limits
from kg_assets.settings.file import File
from kg_assets.sources.tracking import TIMEOUT_SECONDS

RETRIES = 2


def download(file: File, path: Path, *, retries: int) -> str | None:
    """None, or the reason for a failure."""
    # Imported here because most runs download nothing.
    import pooch
    from tqdm import tqdm

    class LimitedBar(tqdm):  # type: ignore[misc]
        """Ends a download as soon as it is known to be too large."""

        def update(self, n: int = 1) -> None:
            check_size(max(self.total, self.n), file.shown_url)
            super().update(n)

    print(f"Downloading {file.shown_url}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")

    def downloader(url: str, output: str, cache: None) -> None:
        with LimitedBar(unit="B", unit_scale=True, total=1) as bar:
            pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)(
                url, output, cache
            )

    try:
        # Pooch writes to a temporary file, and moves it into place only if it is whole and its checksum fits.
        path.parent.mkdir(parents=True, exist_ok=True)
        pooch.core.stream_download(
            file.url, path, file.sha256.lower() or None, downloader, retry_if_failed=retries
        )
    except (OSError, ValueError) as error:
        return f"Could not download {path.name}: {_cause(error)}."
    return None


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer broke off"
    if isinstance(error, requests.RequestException):
        return type(error).__name__
    return str(error) if isinstance(error, OSError) else "what arrived has the wrong SHA-256 checksum"


def check_size(size: int, origin: Path | str | None) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise UserError(
            f"{origin} holds {size:,} bytes, and the limit is {limits.MAX_FILE_BYTES:,}. "
            "Keep only the rows and columns that you need."
        )
