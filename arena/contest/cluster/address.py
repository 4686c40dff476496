"""Says where a scheduler listens, and how the two ends of a connection know each other."""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from distributed import Security
from distributed.comm import connect
from distributed.comm.core import FatalCommClosedError

from arena.errors import ArenaError
from arena.hosts import bracketed, is_loopback
from arena.text import typed_path

FIRST_CONTACT_SECONDS = 5.0
PATIENCE_SECONDS = 20.0
"""A worker or a scheduler that says nothing for this long is taken to be gone."""
_DEFAULT_PORT = 8786
_ONE_AUTHORITY = "The --tls files of a cluster must share one authority."
_IF_TLS = "One that has TLS needs a tls:// address and --tls FILE."
_ROLES = ("client", "scheduler", "worker")


class Address:
    """An Address is where a scheduler listens. Off loopback it needs TLS, as Dask runs any code.

    `tls` is a PEM file with a key, its certificate, and the authority that all others must have.
    """

    def __init__(self, url: str, tls: str | Path | None = None) -> None:
        try:
            parts = urlsplit(url if "://" in url else f"{'tls' if tls else 'tcp'}://{url}")
            port = _DEFAULT_PORT if parts.port is None else parts.port
            if parts.scheme == "inproc":
                raise ArenaError('A LocalCluster of threads needs protocol="tcp".')
            if parts.scheme not in ("tcp", "tls") or not parts.hostname or parts.path.strip("/"):
                raise ValueError
            parts.hostname.encode("idna")
        except ValueError:
            raise ArenaError(
                f"{url!r:.80} is not a scheduler's address."
                " One looks like tcp://127.0.0.1:8786 or tls://example.org:8786."
            ) from None
        self.scheme, self.host, self.port = parts.scheme, parts.hostname, port
        if self.scheme == "tcp" and tls:
            raise ArenaError(f"With --tls the address begins with tls://, and not as {self} does.")
        if is_exposed(str(self)):
            raise ArenaError(
                f"{self} is not on loopback, and whoever reaches a cluster can run any code on it."
                " Use a tls:// address, with --tls FILE."
            )
        self.security = _security(tls) if self.scheme == "tls" else Security()

    def __str__(self) -> str:
        return f"{self.scheme}://{bracketed(self.host)}:{self.port}"

    def require_answer(self) -> None:
        with ThreadPoolExecutor(1) as thread:  # in a notebook, this one has an event loop already
            asking = thread.submit(asyncio.run, self.answers(FIRST_CONTACT_SECONDS, "client"))
        if not asking.result():
            # A scheduler that does not trust our key may hang up before it has said so.
            also = _ONE_AUTHORITY if self.scheme == "tls" else _IF_TLS
            raise ArenaError(
                f"No scheduler answers at {self}. Start one with `arena scheduler`. {also}"
            )

    async def answers(self, seconds: float, role: str) -> bool:
        """Return whether a scheduler answers in time. Raise `ArenaError` if waiting is no use."""
        arguments = self.security.get_connection_args(role)
        try:
            comm = await asyncio.wait_for(connect(str(self), seconds, **arguments), 2 * seconds)
        except FatalCommClosedError as error:
            why = getattr(error.__cause__, "verify_message", None)
            problem = f"is not trusted: {why}" if why else "refuses this key, or has no TLS"
            raise ArenaError(f"The scheduler at {self} {problem}. {_ONE_AUTHORITY}") from None
        except (OSError, EOFError):
            return False
        await comm.close()
        return True


def is_exposed(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme != "tls" and not is_loopback(parts.hostname or "")


def _security(tls: str | Path | None) -> Security:
    """Return the TLS settings from this file, or with none those that Dask is set to use."""
    files = {}
    if tls:
        files = {f"tls_{role}_cert": str(typed_path(tls)) for role in _ROLES}
        files["tls_ca_file"] = str(typed_path(tls))
    security = Security(require_encryption=True, **files)
    try:
        if tls and b"ENCRYPTED" in typed_path(tls).read_bytes():  # asked for at every connection
            raise ArenaError(f"The key in {tls} has a pass phrase. Use one without.")
        contexts = [security.get_connection_args(role)["ssl_context"] for role in _ROLES]
    except ssl.SSLError:
        raise ArenaError(
            f"{tls or 'What Dask is set to use'} is not a PEM file with a key and its certificate."
            " An authority's certificate comes after them."
        ) from None
    except OSError as error:
        raise ArenaError(f"{tls or 'A certificate'} cannot be read: {error.strerror}.") from None
    if not any(contexts):
        raise ArenaError("A tls:// address needs a key and a certificate. Give them as --tls FILE.")
    return security
