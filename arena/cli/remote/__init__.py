"""Talks to a hosted contest for the command line. Only a call to a server imports gRPC."""
