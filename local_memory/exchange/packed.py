"""Reading zip, tar and gzip files that a stranger may have made. Nothing is ever unpacked to the disk."""

import gzip
import io
import lzma
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from local_memory.errors import LocalMemoryError
from local_memory.store import layout

MAX_BYTES = 1024**3
MAX_ENTRIES = len(layout.SCOPES) * (layout.MAX_FILES + 1000)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError),
)

Files = dict[str, Callable[[], bytes]]


def refusal(why: str) -> LocalMemoryError:
    return LocalMemoryError("bad-archive", f"The archive is refused: {why}.", "Nothing was written.")


def too_much() -> LocalMemoryError:
    return LocalMemoryError(
        "limit", "The source holds more than 1 GB, or too many files.", "Import it in parts."
    )


def is_safe(path: str) -> bool:
    """Whether `path` stays inside its folder on every system, and clear of git's own."""
    parts = path.split("/")
    if any(
        part.rstrip(". ").lower() in ("", ".git", "git~1") or re.match("[A-Za-z]:", part) for part in parts
    ):
        return False
    return not re.search(r"[\\\x00-\x1f\ud800-\udfff]", path) and all(len(p.encode()) < 256 for p in parts)


def unpack(data: bytes, name: str) -> Files | None:
    """The files in `data`, each read when it is called; None if it is not an archive."""
    with _undamaged():
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _checked(_zipped(data))
        if data.startswith(b"\x1f\x8b"):
            data = gunzip(data)
            if data[257:262] != b"ustar":
                return {name.removesuffix(".gz"): lambda: data}
        return _checked(_tarred(data)) if data[257:262] == b"ustar" and b"\0" in data[:512] else None


def gunzip(data: bytes) -> bytes:
    """Measured before it is kept, so that a bomb costs no memory."""
    with _undamaged(), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        while stream.read(1 << 20):
            if stream.tell() > MAX_BYTES:
                raise too_much()
        return gzip.decompress(data)


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise refusal(f"it is damaged ({str(error)[:200] or 'cut short'})") from error


_Member = tuple[str, str, int, Callable[[], bytes]]  # path; `file`, `folder` or `other`; size; its bytes


def _zipped(data: bytes) -> Iterator[_Member]:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def read(info: zipfile.ZipInfo) -> bytes:
        with _undamaged(), archive.open(info) as file:
            return file.read(info.file_size + 1)

    for info in archive.infolist():
        # The library inflates other methods without a bound.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
            raise refusal(f"{info.filename!r} is encrypted, or compressed in an unusual way")
        regular = stat.S_IFMT(info.external_attr >> 16) in (0, stat.S_IFREG, stat.S_IFDIR)
        kind = "other" if not regular else "folder" if info.filename.endswith("/") else "file"
        yield info.orig_filename, kind, info.file_size, partial(read, info)


def _tarred(data: bytes) -> Iterator[_Member]:
    def read(info: tarfile.TarInfo) -> bytes:
        return data[info.offset_data : info.offset_data + info.size]

    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for info in archive:
            kind = "folder" if info.isdir() else "file" if info.isreg() and not info.issparse() else "other"
            if info.size < 0 or info.offset_data + info.size > len(data):
                raise too_much() if info.size > MAX_BYTES else refusal("it is cut short")
            yield info.name, kind, info.size, partial(read, info)


def _checked(members: Iterator[_Member]) -> Files:
    files: Files = {}
    total = 0
    for count, (spelled, kind, size, read) in enumerate(members):
        path = spelled.removeprefix("./").removesuffix("/")
        total += size
        if total > MAX_BYTES or count > MAX_ENTRIES:
            raise too_much()
        if kind == "other":
            raise refusal(f"{spelled!r} is a link or a device")
        if not is_safe(path) and not (kind == "folder" and spelled in (".", "./")):
            raise refusal(f"the path {spelled!r} leaves its folder, or is not allowed there")
        if path in files:
            raise refusal(f"it holds {spelled!r} twice")
        if kind == "file":
            files[path] = read
    return files
