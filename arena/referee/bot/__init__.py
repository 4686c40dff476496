"""Runs one bot: its process, its gRPC connection or its lines, and its clock."""
