"""The command line's side of a hosted contest. gRPC is imported only once a server is called."""
