"""One raw key of a module's store, with its ICS-23 proof if asked."""

from cronmod.proto import abci_pb
from cronmod.sdk.errors import InvalidRequestError, UnknownRequestError, quoted
from cronmod.sdk.store import prefix_end
from cronmod_node.app import App

PROOF_TYPE = "ics23:smt"


def query_store(app: App, module: str, request: abci_pb.RequestQuery) -> abci_pb.ResponseQuery:
    """The proof is of the module's name, "/" and the key, against the next header's app hash."""
    if not request.data:
        raise InvalidRequestError("the key is empty")
    prefix = f"{module}/".encode()
    key = prefix + request.data
    with app.read(request.height) as ctx:
        view = app.database.at(ctx.height)
        # Every module stores something. A misspelt one must not earn a proof of absence.
        if next(view.iterate(prefix, prefix_end(prefix), False), None) is None:
            raise UnknownRequestError(f"this chain has no store {quoted(module)}")
        response = abci_pb.ResponseQuery(key=request.data, value=view.get(key), height=view.height)
        if request.prove:
            proof = view.prove(key).SerializeToString()
            response.proof_ops.ops.add(type=PROOF_TYPE, key=key, data=proof)
    return response
