"""The services about this node and its blocks, as opposed to the chain's state."""

from bech32 import bech32_encode, convertbits

from cronmod import __version__
from cronmod.proto import comet_pb, comet_service_pb, ed25519_pb, node_pb, page_pb
from cronmod.sdk.errors import InvalidHeightError, InvalidRequestError
from cronmod.sdk.pagination import DEFAULT_PAGE_ENTRIES
from cronmod.sdk.times import to_timestamp
from cronmod.sdk.wire import pack
from cronmod_node.api.backend import Backend
from cronmod_node.app import App

# Clients choose request shapes by this. It names the API that we speak, not code that we run.
SDK_API_VERSION = "v0.50.0"


class NodeService:
    """cosmos.base.node.v1beta1.Service"""

    def __init__(self, app: App, halt_height: int) -> None:
        self._app = app
        self._halt_height = halt_height

    def config(self, _: node_pb.ConfigRequest) -> node_pb.ConfigResponse:
        return node_pb.ConfigResponse(
            minimum_gas_price=str(self._app.min_gas_price),
            pruning_keep_recent=str(self._app.database.recent_heights),
            pruning_interval="1",
            halt_height=self._halt_height,
        )

    def status(self, _: node_pb.StatusRequest) -> node_pb.StatusResponse:
        with self._app.read() as ctx:
            return node_pb.StatusResponse(
                earliest_store_height=self._app.database.earliest_height,
                height=ctx.height,
                timestamp=to_timestamp(ctx.time_ns),
                app_hash=self._app.database.app_hash,
            )


class BlockService:
    """cosmos.base.tendermint.v1beta1.Service

    "Latest" is the app's last block, which can be queried. CometBFT may be one ahead.
    """

    def __init__(self, app: App, backend: Backend) -> None:
        self._app = app
        self._backend = backend

    def get_node_info(
        self, _: comet_service_pb.GetNodeInfoRequest
    ) -> comet_service_pb.GetNodeInfoResponse:
        version = comet_service_pb.VersionInfo(
            name="cronmod",
            app_name="cronmod",
            version=__version__,
            cosmos_sdk_version=SDK_API_VERSION,
        )
        return comet_service_pb.GetNodeInfoResponse(
            default_node_info=self._backend.node_info(), application_version=version
        )

    def get_syncing(
        self, _: comet_service_pb.GetSyncingRequest
    ) -> comet_service_pb.GetSyncingResponse:
        return comet_service_pb.GetSyncingResponse(syncing=self._backend.is_syncing())

    def get_latest_block(
        self, _: comet_service_pb.GetLatestBlockRequest
    ) -> comet_service_pb.GetLatestBlockResponse:
        block_id, block = self._backend.block(self._latest_height())
        return comet_service_pb.GetLatestBlockResponse(
            block_id=block_id, block=block, sdk_block=self._sdk_block(block)
        )

    def get_block_by_height(
        self, request: comet_service_pb.GetBlockByHeightRequest
    ) -> comet_service_pb.GetBlockByHeightResponse:
        latest = self._latest_height()
        if not 0 < request.height <= latest:
            raise InvalidHeightError(f"there is no block {request.height}; the last is {latest}")
        block_id, block = self._backend.block(request.height)
        return comet_service_pb.GetBlockByHeightResponse(
            block_id=block_id, block=block, sdk_block=self._sdk_block(block)
        )

    def get_latest_validator_set(
        self, request: comet_service_pb.GetLatestValidatorSetRequest
    ) -> comet_service_pb.GetLatestValidatorSetResponse:
        height, paging = self._latest_height(), request.pagination
        if paging.key:
            raise InvalidRequestError("validators are paged by offset, not by key")
        validators = self._backend.validators(height)[:: -1 if paging.reverse else 1]
        page = [
            comet_service_pb.Validator(
                address=self._consensus_address(validator.address),
                pub_key=pack(ed25519_pb.PubKey(key=validator.pub_key.ed25519)),
                voting_power=validator.voting_power,
                proposer_priority=validator.proposer_priority,
            )
            for validator in validators[paging.offset :][: paging.limit or DEFAULT_PAGE_ENTRIES]
        ]
        return comet_service_pb.GetLatestValidatorSetResponse(
            block_height=height,
            validators=page,
            pagination=page_pb.PageResponse(total=len(validators)),
        )

    def _latest_height(self) -> int:
        if not (height := self._app.database.height):
            raise InvalidHeightError("the chain has no block yet; try again shortly")
        return height

    def _sdk_block(self, block: comet_pb.Block) -> comet_service_pb.Block:
        """The same, but with the proposer's address as text."""
        fields = {field.name: value for field, value in block.header.ListFields()}
        if proposer := block.header.proposer_address:
            fields["proposer_address"] = self._consensus_address(proposer)
        return comet_service_pb.Block(
            header=comet_service_pb.Header(**fields),
            data=block.data,
            evidence=block.evidence,
            last_commit=block.last_commit,
        )

    def _consensus_address(self, raw: bytes) -> str:
        prefix = f"{self._app.head.chain.addresses.prefix}valcons"
        return bech32_encode(prefix, convertbits(raw, 8, 5) or [])
