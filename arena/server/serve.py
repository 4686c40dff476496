"""Runs a contest from a home: the site, the contest service, and the work behind them."""

import socket
import ssl
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace

import uvicorn

from arena.contest import ArenaError, Home
from arena.hosting import opening
from arena.server.app import create_app
from arena.server.background.queue_workers import queue_workers
from arena.server.service.grpc_server import contest_service, key_problem
from arena.server.site import LOOPBACK, Serving, Site


def serve(
    home: Home, serving: Serving, on_start: Callable[[Serving, str | None, list[str]], None]
) -> None:
    """Serve the home until Ctrl-C or SIGTERM. A port of 0 takes any that is free.

    `on_start` is given the ports taken, the first organiser's invitation if needed, and warnings.
    """
    _check_tls(serving)
    with ExitStack() as stack:
        opened = stack.enter_context(opening.open_contest(home))
        listener = stack.enter_context(_listen(serving))
        serving = replace(serving, port=listener.getsockname()[1])
        site = stack.enter_context(closing(Site(opened.home, serving)))
        site.serving = replace(site.serving, grpc_port=stack.enter_context(contest_service(site)))
        stack.enter_context(queue_workers(opened.home, serving.workers))
        config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            server_header=False,
            proxy_headers=serving.public_url is not None,
            forwarded_allow_ips=["127.0.0.1", "::1"],
            timeout_graceful_shutdown=3,
            ssl_certfile=serving.certificate,
            ssl_keyfile=serving.key,
        )
        warnings = list(opened.warnings)
        if serving.host not in LOOPBACK and not serving.is_secure:
            warnings.append(
                "Without TLS, passwords cross the network readable. Give --certificate."
            )
        if problem := key_problem(serving):
            warnings.append(problem)
        invitation = opened.invitation and f"{serving.url}/join/{opened.invitation}"
        on_start(site.serving, invitation, warnings)
        uvicorn.Server(config).run([listener])


def _check_tls(serving: Serving) -> None:
    if (serving.certificate is None) != (serving.key is None):
        raise ArenaError("TLS needs both --certificate and --key.")
    if serving.certificate is not None:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(
                serving.certificate, serving.key, ""
            )
        except OSError as error:
            raise ArenaError(f"The certificate and key cannot be used: {error}") from None


def _listen(serving: Serving) -> socket.socket:
    family = socket.AF_INET6 if ":" in serving.host else socket.AF_INET
    try:
        listener = socket.create_server((serving.host, serving.port), family=family, backlog=1024)
    except OSError as error:
        raise ArenaError(
            f"Cannot listen on {serving.host}: {error.strerror}. Choose another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener
