"""Serves the contest's gRPC port: the contest service, and sparring."""
