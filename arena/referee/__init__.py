"""Plays jobs: bot processes, clocks and gRPC. It knows no database."""
