"""The headers that gRPC and REST share with their clients."""

# In a request, the height to read at. In a reply, the height that was read.
HEIGHT_HEADER = "x-cosmos-block-height"
# "codespace/code", which a gRPC status has no room for.
ERROR_HEADER = "x-cronmod-error"
