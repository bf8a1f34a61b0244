"""Turns a contract's `CosmosMsg` into the message that an account would send."""

from collections.abc import Iterable

from google.protobuf.message import Message

from cronmod.proto import bank_pb, base_pb, gov_pb, wasm_pb
from cronmod.sdk.coins import Coin, check_denom, read_amount, to_wire
from cronmod.sdk.errors import TxDecodeError
from cronmod.sdk.router import Router
from cronmod_node.modules.wasm import shapes
from cronmod_node.modules.wasm.errors import InvalidMessageError, UnknownMessageError

_VOTE_OPTIONS = {
    "yes": gov_pb.VOTE_OPTION_YES,
    "no": gov_pb.VOTE_OPTION_NO,
    "abstain": gov_pb.VOTE_OPTION_ABSTAIN,
    "no_with_veto": gov_pb.VOTE_OPTION_NO_WITH_VETO,
}


def translate(router: Router, sender: str, message: shapes.CosmosMsg) -> Message:
    if message.wasm:
        return _translate_wasm(sender, message.wasm)
    if message.bank and (send := message.bank.send):
        amount = merged_coins(send.amount)
        return bank_pb.MsgSend(from_address=sender, to_address=send.to_address, amount=amount)
    if packed := message.any or message.stargate:
        try:
            return router.decode(packed.type_url, packed.value)
        except TxDecodeError as error:
            raise InvalidMessageError(error.detail) from None
    if message.gov:
        return _translate_vote(sender, message.gov)
    if kind := message.foreign_kind():
        raise UnknownMessageError(
            f"this chain has no {kind} messages; contracts can send bank, wasm, gov, any and "
            "stargate messages"
        )
    raise UnknownMessageError("this chain knows no such variant of CosmosMsg")


def merged_coins(coins: Iterable[shapes.Coin]) -> list[base_pb.Coin]:
    """Unlike an account, a contract may name a denomination twice."""
    amounts: dict[str, int] = {}
    for coin in coins:
        amounts[coin.denom] = amounts.get(check_denom(coin.denom), 0) + read_amount(coin.amount)
    return to_wire([Coin(*pair) for pair in sorted(amounts.items()) if pair[1]])


def _translate_wasm(sender: str, message: shapes.WasmMsg) -> Message:
    if call := message.execute:
        return wasm_pb.MsgExecuteContract(
            sender=sender, contract=call.contract_addr, msg=call.msg, funds=merged_coins(call.funds)
        )
    if new := message.instantiate or message.instantiate2:
        created = (
            wasm_pb.MsgInstantiateContract()
            if message.instantiate
            else wasm_pb.MsgInstantiateContract2(salt=new.salt)
        )
        created.sender, created.admin, created.label = sender, new.admin or "", new.label
        created.code_id, created.msg = new.code_id, new.msg
        created.funds.extend(merged_coins(new.funds))
        return created
    if move := message.migrate:
        return wasm_pb.MsgMigrateContract(
            sender=sender, contract=move.contract_addr, code_id=move.new_code_id, msg=move.msg
        )
    if change := message.update_admin:
        return wasm_pb.MsgUpdateAdmin(
            sender=sender, contract=change.contract_addr, new_admin=change.admin
        )
    if change := message.clear_admin:
        return wasm_pb.MsgClearAdmin(sender=sender, contract=change.contract_addr)
    raise UnknownMessageError("this chain knows no such variant of WasmMsg")


def _translate_vote(sender: str, message: shapes.GovMsg) -> Message:
    if (vote := message.vote) and (option := vote.option or vote.vote):
        return gov_pb.MsgVote(
            proposal_id=vote.proposal_id, voter=sender, option=_VOTE_OPTIONS[option]
        )
    if split := message.vote_weighted:
        options = [
            gov_pb.WeightedVoteOption(option=_VOTE_OPTIONS[part.option], weight=part.weight)
            for part in split.options
        ]
        return gov_pb.MsgVoteWeighted(proposal_id=split.proposal_id, voter=sender, options=options)
    raise UnknownMessageError("this chain knows no such variant of GovMsg")
