"""Finds a contest's gRPC address from its site, and decides whom to trust on the way."""

import json
import ssl
from contextlib import closing, suppress
from http.client import BadStatusLine, HTTPConnection, HTTPException, HTTPSConnection, InvalidURL
from pathlib import Path
from urllib.parse import urlsplit

from arena.cli.remote.login import Login
from arena.errors import ArenaError
from arena.hosts import bracketed, is_loopback

_PATH = "/.well-known/durak-arena"
_SECONDS = 30
_MAX_BYTES = 4096
_UNKNOWN_AUTHORITY = (2, 18, 19, 20, 21)
"""OpenSSL gives these codes if a certificate leads to no authority that we trust."""


def discover(url: str, ca: Path | None) -> Login:
    """Return a login with no token yet. Raise ArenaError if the site is unsafe or no contest.

    Only the port comes from the site, so it cannot send a password elsewhere or without TLS.
    """
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        host, is_secure = parts.hostname, parts.scheme == "https"
        port = parts.port or (443 if is_secure else 80)
        if not host or parts.scheme not in ("http", "https"):
            raise ValueError
        HTTPConnection(host.encode("idna").decode(), port)  # checks the name, and opens nothing
    except (ValueError, InvalidURL):
        raise ArenaError(f"{url} is not a site's address, like https://arena.example.") from None
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    if not is_secure and not is_loopback(host):
        raise ArenaError(f"{site} has no TLS, so your password is not sent there. Use https://.")
    authorities = _private_authorities(ca) if ca else None
    if is_secure:
        trust = ssl.create_default_context(cadata=authorities)
        # Python 3.13 alone would refuse most home-made authorities, which gRPC then accepts.
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        connection: HTTPConnection = HTTPSConnection(host, port, timeout=_SECONDS, context=trust)
    else:
        connection = HTTPConnection(host, port, timeout=_SECONDS)
    grpc_port = _ask_for_port(connection, site) or port
    return Login(url=site, address=f"{bracketed(host)}:{grpc_port}", authorities=authorities)


def system_authorities() -> bytes:
    """Return this machine's authorities as PEM. gRPC would otherwise trust only its own list."""
    trust = ssl.create_default_context()
    if folder := ssl.get_default_verify_paths().capath:
        for file in Path(folder).glob("*.[0-9]"):  # OpenSSL itself reads these only on demand
            with suppress(OSError):
                trust.load_verify_locations(file)
    return "".join(map(ssl.DER_cert_to_PEM_cert, trust.get_ca_certs(binary_form=True))).encode()


def _private_authorities(file: Path) -> str:
    try:
        text = file.read_text(encoding="ascii", errors="ignore")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError):
        raise ArenaError(f"{file} holds no certificate in PEM. Ask an organiser for it.") from None
    return text


def _ask_for_port(connection: HTTPConnection, site: str) -> int | None:
    try:
        with closing(connection):
            connection.request("GET", _PATH)
            response = connection.getresponse()
            body = response.read(_MAX_BYTES)
    except ssl.SSLCertVerificationError as error:
        cure = "Check the address and this machine's clock, or tell an organiser."
        if error.verify_code in _UNKNOWN_AUTHORITY:
            cure = "If the contest has its own authority, give its file with --ca."
        raise ArenaError(
            f"The certificate of {site} is not trusted: {error.verify_message.rstrip('.')}. {cure}"
        ) from None
    except (OSError, HTTPException) as error:
        if isinstance(error, ssl.SSLError) and is_loopback(connection.host):
            plain = site.replace("https", "http", 1)
            raise ArenaError(f"{site} does not answer with TLS. Try {plain}.") from None
        if isinstance(error, BadStatusLine) and not isinstance(error, OSError):
            raise ArenaError(
                f"{site} does not answer as a web site does."
                " Give the address that you open in a browser, not the gRPC port."
            ) from None
        raise ArenaError(f"Cannot reach {site}: {error!s:.200}.") from None
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        port = json.loads(body)["grpc_port"]
        if port is None or (type(port) is int and 0 < port < 2**16):
            return port
    raise ArenaError(
        f"{site} does not answer as a contest's site does (HTTP {response.status})."
        " Check its address."
    )
