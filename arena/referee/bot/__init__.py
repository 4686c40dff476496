"""Runs one bot: its process, its gRPC connection and its clock."""
