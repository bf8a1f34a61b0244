"""Puts the module's parts together."""

from collections.abc import Mapping
from functools import partial

from cronmod.proto import wasm_pb
from cronmod.sdk.context import Context
from cronmod.sdk.module import Module
from cronmod.sdk.router import Router
from cronmod_node.modules.bank import Bank
from cronmod_node.modules.wasm import genesis
from cronmod_node.modules.wasm.contracts import Contracts
from cronmod_node.modules.wasm.messages import Messages
from cronmod_node.modules.wasm.queries import Queries
from cronmod_node.modules.wasm.state import CODES, NEXT_CODE_ID, load_bytecode
from cronmod_node.vm import Vm


class Wasm(Module[wasm_pb.GenesisState]):
    name = "wasm"

    def __init__(self, vm: Vm, bank: Bank, router: Router, allowed_queries: frozenset[str]) -> None:
        """Contracts may use the gRPC paths in `allowed_queries`, so each must be deterministic."""
        self._vm = vm
        self._bank = bank
        self._first_unkept_code_id = 0
        self.contracts = Contracts(vm, bank, router, allowed_queries)

    def services(self) -> Mapping[str, object]:
        return {
            "cosmwasm.wasm.v1.Msg": Messages(self._vm, self._bank, self.contracts),
            "cosmwasm.wasm.v1.Query": Queries(self.contracts),
        }

    def keep_code_compiled(self, ctx: Context) -> None:
        """Call between blocks, so that none has to compile a contract in order to run it."""
        next_id = NEXT_CODE_ID.get(ctx)
        if next_id != self._first_unkept_code_id:
            start = CODES.key.encode(self._first_unkept_code_id)
            codes = (CODES.value.decode(raw) for _, raw in CODES.scan(ctx, b"", start, None, False))
            self._vm.keep((code.code_hash for code in codes), partial(load_bytecode, ctx))
            self._first_unkept_code_id = next_id

    def default_genesis(self, denom: str) -> wasm_pb.GenesisState:
        return genesis.default_state()

    def import_genesis(self, ctx: Context, state: wasm_pb.GenesisState) -> None:
        genesis.import_state(ctx, self._vm, state)

    def export_genesis(self, ctx: Context) -> wasm_pb.GenesisState:
        return genesis.export_state(ctx)
