"""Standard Cosmos transactions: decoding, authentication and execution."""
