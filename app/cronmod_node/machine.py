"""The state machine: which modules the chain has, and what genesis and a block do with them."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from google.protobuf.message import Message

from cronmod.jobs import module as jobs
from cronmod.proto import abci_pb, cronmod_pb
from cronmod.schedules.module import ScheduleExtras, Schedules
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.coins import DEFAULT_DENOM
from cronmod.sdk.context import Context
from cronmod.sdk.cosmos_json import from_json, to_json
from cronmod.sdk.errors import InvalidRequestError, located, quoted
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import AnyModule, Module, Stage
from cronmod.sdk.router import Router
from cronmod.sdk.store import EmptyReader, Reader, Store
from cronmod.sdk.times import read_timestamp
from cronmod_node.modules import chain, consensus
from cronmod_node.modules.auth import Auth
from cronmod_node.modules.bank import Bank, BankModule
from cronmod_node.modules.gov import CouncilModule, Gov
from cronmod_node.modules.wasm import Wasm
from cronmod_node.tx.pipeline import TxPipeline
from cronmod_node.vm import Vm

G = TypeVar("G", bound=Message)

# Enough for the deepest nesting of messages, queries and JSON that the chain's limits allow.
_RECURSION_LIMIT = 10_000

# What contracts may ask by gRPC path. Every answer must be the same on every node, so nothing
# here reads run history, and nothing can call a contract.
CONTRACT_QUERIES = frozenset(
    {
        "/cosmos.auth.v1beta1.Query/Account",
        "/cosmos.auth.v1beta1.Query/Params",
        "/cosmos.bank.v1beta1.Query/AllBalances",
        "/cosmos.bank.v1beta1.Query/Balance",
        "/cosmos.bank.v1beta1.Query/DenomMetadata",
        "/cosmos.bank.v1beta1.Query/Params",
        "/cosmos.bank.v1beta1.Query/SupplyOf",
        "/cosmwasm.wasm.v1.Query/CodeInfo",
        "/cosmwasm.wasm.v1.Query/ContractInfo",
        "/cronmod.v1.ChainQuery/ChainInfo",
        "/cronmod.v1.Query/Params",
        "/neutron.cron.Query/Params",
        "/neutron.cron.Query/Schedule",
        "/neutron.cron.Query/Schedules",
        *jobs.CONTRACT_QUERIES,
    }
)

StageRunner = Callable[[AnyModule, Context, Stage, EventLog], None]


@dataclass(frozen=True, slots=True)
class BlockResult:
    response: abci_pb.ResponseFinalizeBlock  # All but the app hash.
    reports: list[object]


class StateMachine:
    """Holds no state: every method works on the context that it is given."""

    def __init__(self, vm: Vm) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        self.router = Router()
        self.bank = Bank()
        self.wasm = Wasm(vm, self.bank, self.router, CONTRACT_QUERIES)
        self.schedules = Schedules(self.wasm.contracts)
        self.jobs = jobs.Jobs(self.bank, self.wasm.contracts, self.router, GOV_ADDRESS)
        self._chain = chain.ChainModule()
        # The order of genesis, and of each stage.
        self.modules: list[AnyModule] = [
            self._chain,
            Auth(),
            BankModule(self.bank),
            self.wasm,
            CouncilModule(),
            Gov(self.router),
            self.schedules,
            ScheduleExtras(),
            self.jobs,
        ]
        self._staged_modules = [
            module for module in self.modules if type(module).run_stage is not Module.run_stage
        ]
        self.router.mount(self.modules)
        self.txs = TxPipeline(self.router, self.bank)

    def default_app_state(self, denom: str = DEFAULT_DENOM) -> dict[str, object]:
        return {module.name: to_json(module.default_genesis(denom)) for module in self.modules}

    def import_genesis(self, request: abci_pb.RequestInitChain, app_state: object) -> Context:
        """The state before the first block, as writes to an empty store.

        `app_state` is the parsed `request.app_state_bytes`.
        """
        sections = self._check_section_names(app_state)
        own: cronmod_pb.ChainGenesisState = read_section(self._chain, sections, DEFAULT_DENOM)
        with located("app_state.chain"):
            identity = chain.read_identity(request.chain_id, own)
        with located("genesis_time"):
            time_ns = read_timestamp(request.time)
        ctx = Context(Store(EmptyReader()), identity, max(request.initial_height, 1) - 1, time_ns)
        consensus.import_genesis(ctx, request)
        for module in self.modules:
            section = read_section(module, sections, identity.denom)
            with located(f"app_state.{module.name}"):
                module.import_genesis(ctx, section)
            ctx.store.journal.clear()
            ctx.events.clear()
        return ctx

    def export_app_state(self, ctx: Context) -> dict[str, object]:
        return {
            module.name: to_json(module.export_genesis(ctx), exact=True) for module in self.modules
        }

    def rebuild_indexes(self, state: Reader) -> dict[bytes, bytes | None]:
        ctx = chain.open_context(state)
        for module in self.modules:
            module.rebuild_indexes(ctx)
        return ctx.store.changes()

    def run_block(self, ctx: Context, txs: list[bytes], run_stage: StageRunner) -> BlockResult:
        """`run_stage` calls the module's method of that name. The caller may time it."""
        params, validators = consensus.PARAMS.get(ctx), consensus.VALIDATORS.get(ctx)
        chain.record_head(ctx)
        begin = self._run_stage(ctx, Stage.BEGIN_BLOCK, run_stage)
        results = self.txs.deliver_all(ctx, txs) if txs else []
        end = self._run_stage(ctx, Stage.END_BLOCK, run_stage)
        response = abci_pb.ResponseFinalizeBlock.FromString(
            b"".join(begin.chunks + end.chunks + results)
        )
        if (new_validators := consensus.VALIDATORS.get(ctx)) is not validators:
            response.validator_updates.extend(
                consensus.validator_updates(validators, new_validators)
            )
        if (new_params := consensus.PARAMS.get(ctx)) is not params and new_params != params:
            response.consensus_param_updates.CopyFrom(new_params)
        return BlockResult(response, begin.reports + end.reports)

    def _run_stage(self, ctx: Context, stage: Stage, run_stage: StageRunner) -> EventLog:
        log = EventLog(stage.mode)
        for module in self._staged_modules:
            run_stage(module, ctx, stage, log)
            if ctx.events:
                log.chunks.append(log.encode(ctx.events))
                ctx.events.clear()
        return log

    def _check_section_names(self, app_state: object) -> Mapping[str, object]:
        if not isinstance(app_state, dict):
            raise InvalidRequestError("app_state must be a JSON object")
        names = [module.name for module in self.modules]
        for key in app_state:
            if key not in names:
                choices = get_close_matches(key[:100], names, 1) or names
                raise InvalidRequestError(
                    f"app_state has a section {quoted(key)}, which this chain lacks; "
                    f"did you mean {' or '.join(choices)}?"
                )
        return app_state


def read_section(module: Module[G], sections: Mapping[str, object], denom: str) -> G:
    default = module.default_genesis(denom)
    if (value := sections.get(module.name)) is None:
        return default
    section = from_json(value, type(default), path=f"app_state.{module.name}")
    if "params" in default.DESCRIPTOR.fields_by_name and not section.HasField("params"):
        getattr(section, "params").CopyFrom(getattr(default, "params"))  # noqa: B009
    return section
