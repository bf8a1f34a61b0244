"""Stock clients against one shared node behind CometBFT. A package, so that it can share one."""
