"""ABCI 2.0, served to CometBFT over a socket or gRPC."""
