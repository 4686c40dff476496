"""Tells local hosts from others, and writes a host as it stands in an address."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Return whether `host` is `localhost` or a loopback address, and so may do without TLS."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def bracketed(host: str) -> str:
    """Return `host` as it is written before a port: in brackets if it is an IPv6 address."""
    return f"[{host}]" if ":" in host else host
