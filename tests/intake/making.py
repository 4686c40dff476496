"""Makes uploads of every kind from names and contents, and reads them back."""

import io
import tarfile
import zipfile

from arena.intake import open_upload

BOT = b"def play(view):\n    return view.legal_moves[0]\n"


def folder(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, Link):
            (path / name).symlink_to(data)
        else:
            (path / name).write_bytes(data)
    return path


def zipped(path, files):
    with zipfile.ZipFile(path := path.with_suffix(".zip"), "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o120777 << 16 if isinstance(data, Link) else 0
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return path


def tarball(path, files, compression="gz"):
    with tarfile.open(path := path.with_suffix(f".tar.{compression}"), f"w:{compression}") as tar:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, Link):
                info.type, info.linkname, data = tarfile.SYMTYPE, str(data), b""
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    return path


class Link(str):
    """In place of a file's bytes: a link to this path."""


def read(path, **options):
    with open_upload(path, **options) as upload:
        return {name: file.read_bytes() for name, file in upload.files.items()}


def name_of(path):
    with open_upload(path) as upload:
        return upload.name
