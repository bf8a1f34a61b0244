"""Reading balances, supply and the descriptions of denominations."""

from cronmod.proto import bank_pb, base_pb, page_pb
from cronmod.sdk.coins import Coin, check_denom, to_wire
from cronmod.sdk.collections import group
from cronmod.sdk.context import Context
from cronmod.sdk.errors import NotFoundError, quoted
from cronmod.sdk.pagination import paginate
from cronmod_node.modules.bank.ledger import BALANCES, METADATA, PARAMS, SUPPLY, Bank


class Queries:
    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def balance(
        self, ctx: Context, request: bank_pb.QueryBalanceRequest
    ) -> bank_pb.QueryBalanceResponse:
        address = ctx.chain.addresses.raw[request.address]
        amount = self._bank.balance(ctx, address, check_denom(request.denom))
        coin = base_pb.Coin(denom=request.denom, amount=str(amount))
        return bank_pb.QueryBalanceResponse(balance=coin)

    def all_balances(
        self, ctx: Context, request: bank_pb.QueryAllBalancesRequest
    ) -> bank_pb.QueryAllBalancesResponse:
        coins, paging = _balances(ctx, request.address, request.pagination)
        return bank_pb.QueryAllBalancesResponse(balances=coins, pagination=paging)

    def spendable_balances(
        self, ctx: Context, request: bank_pb.QuerySpendableBalancesRequest
    ) -> bank_pb.QuerySpendableBalancesResponse:
        coins, paging = _balances(ctx, request.address, request.pagination)
        return bank_pb.QuerySpendableBalancesResponse(balances=coins, pagination=paging)

    def total_supply(
        self, ctx: Context, request: bank_pb.QueryTotalSupplyRequest
    ) -> bank_pb.QueryTotalSupplyResponse:
        page, paging = paginate(ctx, SUPPLY, request.pagination)
        supply = to_wire(Coin(denom, amount) for denom, amount in page)
        return bank_pb.QueryTotalSupplyResponse(supply=supply, pagination=paging)

    def supply_of(
        self, ctx: Context, request: bank_pb.QuerySupplyOfRequest
    ) -> bank_pb.QuerySupplyOfResponse:
        amount = self._bank.supply(ctx, check_denom(request.denom))
        coin = base_pb.Coin(denom=request.denom, amount=str(amount))
        return bank_pb.QuerySupplyOfResponse(amount=coin)

    def params(self, ctx: Context, _: bank_pb.QueryParamsRequest) -> bank_pb.QueryParamsResponse:
        return bank_pb.QueryParamsResponse(params=PARAMS.get(ctx))

    def denom_metadata(
        self, ctx: Context, request: bank_pb.QueryDenomMetadataRequest
    ) -> bank_pb.QueryDenomMetadataResponse:
        if (metadata := METADATA.find(ctx, request.denom)) is None:
            raise NotFoundError(f"denomination {quoted(request.denom)} has no metadata")
        return bank_pb.QueryDenomMetadataResponse(metadata=metadata)

    def denoms_metadata(
        self, ctx: Context, request: bank_pb.QueryDenomsMetadataRequest
    ) -> bank_pb.QueryDenomsMetadataResponse:
        page, paging = paginate(ctx, METADATA, request.pagination)
        metadatas = [metadata for _, metadata in page]
        return bank_pb.QueryDenomsMetadataResponse(metadatas=metadatas, pagination=paging)


def _balances(
    ctx: Context, address: str, request: page_pb.PageRequest
) -> tuple[list[base_pb.Coin], page_pb.PageResponse]:
    page, paging = paginate(ctx, BALANCES, request, group(ctx.chain.addresses.raw[address]))
    return to_wire(Coin(denom, amount) for (_, denom), amount in page), paging
