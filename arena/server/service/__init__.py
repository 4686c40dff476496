"""The contest's gRPC port: the contest service, and sparring."""

from arena.server.service.listening import contest_service

__all__ = ["contest_service"]
