"""The names and addresses of hosts."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Then a connection to it may do without TLS."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def bracketed(host: str) -> str:
    """As it is written before a port, where an IPv6 address needs brackets."""
    return f"[{host}]" if ":" in host else host
