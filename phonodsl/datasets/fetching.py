"""Getting a published data set: from the cache, from a local folder, or by download."""

import hashlib
import os
import sys
from itertools import chain
from pathlib import Path, PurePosixPath

lazy import pooch

from phonodsl.datasets.registry import PUBLISHED, Original
from phonodsl.errors import PhonodslError
from phonodsl.files import read_bytes, read_text, write_file
from phonodsl.overwriting import cache_folder, unprotected

HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20
_PREPARED = (
    "It is a prepared table that we may not redistribute; docs/data.md says how it was made."
)


@unprotected()
def fetch(name: str, cite: bool) -> Path:
    """The data set's file. With PHONODSL_DATA set, nothing is downloaded or written there."""
    dataset = PUBLISHED[name]
    if folder := os.environ.get("PHONODSL_DATA"):
        originals = [_find(file, name, Path(folder).expanduser()) for file in dataset.originals]
    else:
        originals = [_cached(file) for file in dataset.originals]
        lacking = [
            file for file in dataset.originals if not _has_checksum(_cached(file), file.sha256)
        ]
        for file in lacking:
            _download(file, name)
        if lacking and cite:
            print(f"Downloaded {name}: please cite {dataset.citation}", file=sys.stderr)
    if dataset.build is None:
        return originals[0]
    table = dataset.build(*map(read_text, originals)).encode()
    path = _cache() / f"{name}.tsv"
    if not _has_checksum(path, hashlib.sha256(table).hexdigest()):
        write_file(path, table)
    return path


def _cache() -> Path:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PhonodslError(
            f"Cannot make the cache folder {folder}: {error.strerror}. "
            "Name another in PHONODSL_CACHE."
        ) from None
    return folder


def _url(original: Original) -> str:
    return f"{HOST}/{original.commit}/{original.path}"


def _has_checksum(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(read_bytes(path)).hexdigest() == sha256


def _find(original: Original, name: str, folder: Path) -> Path:
    """Many originals are called Features.txt, so any name will do; the checksum decides."""
    if not folder.is_dir():
        raise PhonodslError(f"PHONODSL_DATA names {folder}, which is not a folder.")
    file = PurePosixPath(original.path).name
    candidates = sorted(folder.rglob(f"*{file}"))
    for candidate in chain(candidates, sorted(folder.rglob(f"*{PurePosixPath(file).suffix}"))):
        if _has_checksum(candidate, original.sha256):
            return candidate
    fault = f"no {file} with the right checksum" if candidates else f"no {file}"
    source = f"Put it there from {_url(original)}, or unset PHONODSL_DATA to download it."
    raise PhonodslError(
        f"PHONODSL_DATA names {folder}, which has {fault} for the data set {name}. "
        f"{source if original.commit else _PREPARED}"
    )


def _cached(original: Original) -> Path:
    return _cache() / f"{original.sha256[:12]}-{PurePosixPath(original.path).name}"


def _download(original: Original, name: str) -> None:
    if not original.commit:
        raise PhonodslError(
            f"The data set {name} can't be downloaded. {_PREPARED} If you have {original.path}, "
            "name its folder in PHONODSL_DATA."
        )
    url, path = _url(original), _cached(original)
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        pooch.retrieve(url, f"sha256:{original.sha256}", path.name, path.parent, None, downloader)
    except OSError as error:  # The errors of requests are OSErrors too.
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = f"the server answered {status}" if status else error.strerror or "no connection"
        raise PhonodslError(
            f"Cannot download the data set {name} from {url}: {reason}. To work offline, put "
            "that file in a folder, and name the folder in PHONODSL_DATA."
        ) from None
    except ValueError:
        raise PhonodslError(
            f"What {url} sent for the data set {name} has the wrong checksum, and was not kept. "
            "A network's sign-in page can cause this."
        ) from None
