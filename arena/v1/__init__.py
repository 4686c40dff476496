"""Names the protocol. The modules here are generated from proto/arena/v1 by `make proto`."""

PROTOCOL_VERSION = 1
SERVICE = "arena.v1.BotService"
CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.enable_retries", 0)]
