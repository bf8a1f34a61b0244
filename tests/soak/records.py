"""What CometBFT holds of a running node's past."""


def header_app_hashes(node, first, last):
    """The app hash after each of these blocks, as the header of the next one has it."""
    node.wait_for_height(last + 1)
    hashes = {}
    while (height := first + len(hashes)) <= last:
        # One call gives at most 20 headers.
        page = node.comet("blockchain", minHeight=height + 1, maxHeight=min(height + 20, last + 1))
        for meta in page["block_metas"]:
            hashes[int(meta["header"]["height"]) - 1] = meta["header"]["app_hash"]
    return hashes


def block_results(node, height):
    """The node must be past this height."""
    return node.comet("block_results", height=height)
