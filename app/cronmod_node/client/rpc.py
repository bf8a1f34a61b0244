"""A session over CometBFT's RPC, which is what the Cosmos SDK's `--node` names."""

from cronmod.proto import POOL, comet_service_pb, message_class
from cronmod.sdk.errors import ChainError
from cronmod.sdk.router import handler_name, method_path
from cronmod_node.api.backend import UnavailableError
from cronmod_node.api.comet import CometBackend, NoAnswerError
from cronmod_node.api.tx_service import TxTraffic
from cronmod_node.client.remote import Client, UnreachableError
from cronmod_node.client.results import RefusedError

_TX_METHODS = {
    method_path(method): method
    for method in POOL.FindServiceByName("cosmos.tx.v1beta1.Service").methods
    if hasattr(TxTraffic, handler_name(method))
}
_SYNCING = "/cosmos.base.tendermint.v1beta1.Service/GetSyncing"


class RpcClient(Client):
    """Takes tcp://, http:// or https://host:port. Blocks and validators need gRPC."""

    def call(self, path: str, request: bytes, height: int = 0) -> bytes:
        node = f"the node at {self._address_given}"
        try:
            return self._route(path, request, height)
        except NoAnswerError:
            advice = "is it running, with CometBFT's RPC on that port?"
            raise UnreachableError(f"no answer from {node}; {advice}") from None
        except UnavailableError as error:
            raise UnreachableError(f"{node} cannot answer now: {error.detail}") from None
        except ChainError as error:
            raise RefusedError(error.codespace, error.code, str(error)) from None

    def close(self) -> None:
        self._comet.close()

    def _open(self, address: str) -> None:
        self._comet = CometBackend(address.strip(), timeout_seconds=self._timeout)

    def _route(self, path: str, request: bytes, height: int) -> bytes:
        if method := _TX_METHODS.get(path):
            handle = getattr(TxTraffic(self._comet), handler_name(method))
            parsed = message_class(method.input_type.full_name).FromString(request)
            return bytes(handle(parsed).SerializeToString())
        if path == _SYNCING:
            syncing = comet_service_pb.GetSyncingResponse(syncing=self._comet.is_syncing())
            return syncing.SerializeToString()
        answer = self._comet.abci_query(path, request, height)
        if not answer.code:
            return answer.value
        words = answer.log.partition(" desc = ")[2] or answer.log
        codespace, _, code = answer.info.rpartition("/")
        if not code.isdecimal():  # Another chain's node.
            raise RefusedError(answer.codespace, answer.code, words)
        raise RefusedError(codespace, int(code), words)
