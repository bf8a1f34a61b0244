"""Seeded calls for third-party contracts. Each generator starts with an instantiation.

Senders, amounts and addresses are drawn loosely, so that many calls are refused.
"""

from dataclasses import replace

from tests.vm.hosts import encode
from tests.vm.twins import CONTRACT, PEOPLE, Call, base64

OWNER = PEOPLE[0]
COINS = [{"denom": "untrn", "amount": "25"}]


def address(rng):
    return rng.choice([*PEOPLE * 4, "", "nobody", OWNER[:-1] + "x"])


def bank_send(rng):
    return {"bank": {"send": {"to_address": rng.choice(PEOPLE), "amount": COINS}}}


def page(rng):
    return {"start_after": rng.choice([None, *PEOPLE]), "limit": rng.choice([None, 1, 3])}


def one_of(rng, *, execute, query, others=()):
    sender, funds = rng.choice([OWNER, OWNER, *PEOPLE]), rng.choice([[], [], COINS])
    calls = [Call("execute", {name: body}, sender, funds) for name, body in execute.items()]
    calls += [Call("query", {name: body}) for name, body in query.items()]
    return rng.choice([*calls, *others])


def garbled(rng, call):
    if call.entry == "reply":  # The reference takes a reply as a Go value, not as bytes.
        return call
    text = encode(call.message)
    cut = rng.randrange(len(text))
    return replace(call, message=rng.choice([text[:cut], text[:cut] + b"\xff", b'{"what":{}}']))


def cw20(rng):
    balances = [{"address": person, "amount": "1000"} for person in PEOPLE[:3]]
    token = {"name": "Token", "symbol": "TOK", "decimals": 6, "mint": {"minter": OWNER}}
    yield Call("instantiate", token | {"initial_balances": balances})
    while True:
        to, owner = address(rng), address(rng)
        amount = {"amount": str(rng.choice([0, 1, 70, 300, 5000, 2**128 - 1]))}
        yield one_of(
            rng,
            execute={
                "transfer": {"recipient": to, **amount},
                "mint": {"recipient": to, **amount},
                "burn": amount,
                "send": {"contract": to, "msg": base64(b"{}"), **amount},
                "increase_allowance": {"spender": to, **amount},
                "transfer_from": {"owner": owner, "recipient": to, **amount},
            },
            query={
                "balance": {"address": to},
                "token_info": {},
                "all_accounts": page(rng),
                "all_allowances": {"owner": owner, **page(rng)},
            },
        )


def cw721(rng):
    yield Call("instantiate", {"name": "Art", "symbol": "ART", "minter": OWNER})
    while True:
        to, token = address(rng), {"token_id": str(rng.randrange(4))}
        mint = {"owner": to, **token}
        yield one_of(
            rng,
            execute={
                "transfer_nft": {"recipient": to, **token},
                "approve": {"spender": to, **token},
                "approve_all": {"operator": to},
                "burn": token,
            },
            query={"owner_of": token, "tokens": {"owner": to}, "all_tokens": {}},
            others=[Call("execute", {"mint": mint})] * 2,
        )


def cw3(rng):
    voters = [{"addr": person, "weight": 1} for person in PEOPLE[:4]]
    rules = {"threshold": {"absolute_count": {"weight": 2}}, "max_voting_period": {"height": 80}}
    yield Call("instantiate", {"voters": voters, **rules})
    while True:
        proposal = {"proposal_id": rng.randint(1, 4)}
        yield one_of(
            rng,
            execute={
                "propose": {"title": "Pay", "description": "\u00e9\n", "msgs": [bank_send(rng)]},
                "vote": {"vote": rng.choice(["yes", "yes", "no"]), **proposal},
                "execute": proposal,
                "close": proposal,
            },
            query={"reverse_proposals": {}, "list_votes": proposal, "list_voters": page(rng)},
        )


def cw1(rng):
    yield Call("instantiate", {"admins": PEOPLE[:2], "mutable": True})
    while True:
        yield one_of(
            rng,
            execute={
                "execute": {"msgs": [bank_send(rng)]},
                "update_admins": {"admins": [OWNER, address(rng)]},
            },
            query={
                "admin_list": {},
                "can_execute": {"sender": address(rng), "msg": bank_send(rng)},
            },
        )


def hackatom(rng, *, migration=None):
    yield Call("instantiate", {"verifier": OWNER, "beneficiary": PEOPLE[1]})
    while True:
        yield one_of(
            rng,
            execute={
                "release": {"denom": "untrn"} if migration else {},
                "panic": {},
                "user_errors_in_api_calls": {},
                "allocate_large_memory": {"pages": rng.choice([1, 48, 1600])},
            },
            query={
                "verifier": {},
                "other_balance": {"address": address(rng)},
                "recurse": {"depth": rng.randrange(2), "work": rng.randrange(50)},
            },
            others=[
                Call("sudo", {"steal_funds": {"recipient": address(rng), "amount": COINS}}),
                Call("migrate", {"verifier": address(rng)}, migration=migration),
                Call("execute", {rng.choice(["cpu_loop", "storage_loop"]): {}}, sdk_gas=2000),
            ],
        )


def hackatom_with_migration_info(rng):
    return hackatom(rng, migration={"sender": OWNER, "old_migrate_version": 1})


def queue(rng):
    yield Call("instantiate", {})
    while True:
        yield one_of(
            rng,
            execute={"dequeue": {}},
            query={
                "count": {},
                "sum": {},
                "reducer": {},
                "list": {},
                "open_iterators": {"count": 3},
            },
            others=[Call("execute", {"enqueue": {"value": rng.randint(-99, 99)}})] * 4,
        )


def cyberpunk(rng):
    yield Call("instantiate", {})
    while True:
        work = {"argon2": {"mem_cost": rng.choice([8, 64]), "time_cost": 1}}
        yield one_of(
            rng,
            execute=work | {name: {} for name in ("mirror_env", "debug", "panic", "unreachable")},
            query={"mirror_env": {}, "denoms": {}},
            others=[Call("sudo", {})],
        )


def reflect(rng):
    yield Call("instantiate", {})
    while True:
        number = rng.randrange(3)
        event = {"type": "wasm", "attributes": [{"key": "n", "value": str(rng.random())}]}
        result = rng.choice(
            [{"ok": {"events": [event], "msg_responses": []}}, {"error": "code: 5"}]
        )
        request = rng.choice(
            [
                {"bank": {"balance": {"address": OWNER, "denom": "untrn"}}},
                {"wasm": {"smart": {"contract_addr": CONTRACT, "msg": base64(b"{}")}}},
                {"wasm": {"smart": {"contract_addr": OWNER, "msg": base64(b"{}")}}},
                {"staking": {"bonded_denom": {}}},
            ]
        )
        submessage = {"id": number, "msg": bank_send(rng), "gas_limit": 9, "reply_on": "always"}
        yield one_of(
            rng,
            execute={
                "reflect_msg": {"msgs": [bank_send(rng)] * number},
                "reflect_sub_msg": {"msgs": [submessage]},
                "change_owner": {"owner": address(rng)},
            },
            query={"chain": {"request": request}, "sub_msg_result": {"id": number}},
            others=[Call("reply", {"gas_used": 7, "id": number, "result": result})],
        )
