"""The contest's gRPC server."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

from arena.server.site import Site


@contextmanager
def contest_service(site: Site) -> Iterator[int]:
    """Serves until the block ends, on the port that it yields."""
    server = grpc.server(ThreadPoolExecutor(16), options=[("grpc.so_reuseport", 0)])
    port = server.add_insecure_port(f"{site.serving.host}:{site.serving.grpc_port}")
    server.start()
    try:
        yield port
    finally:
        server.stop(None)
