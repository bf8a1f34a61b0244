"""Signed transactions of random messages, with a few spoilt ones among them."""

from cronmod.sdk.coins import Coin
from tests.simulation.cast import KEYS, USERS
from tests.simulation.moves import Moves

GAS_LIMIT = 800_000


class Traffic:
    """`chain` is any session: a replica in this process, or a client of a node."""

    def __init__(self, rng, chain, cast):
        self._rng, self._chain = rng, chain
        self._moves = Moves(rng, chain, cast)

    def draw(self, count):
        """For the next block."""
        accounts, txs = {}, []
        for sender in self._rng.choices(USERS, k=count):
            if sender not in accounts:
                accounts[sender] = self._chain.account(sender)
            txs.append(self._sign(sender, accounts[sender]))
        return txs

    def _sign(self, sender, account):
        rng = self._rng
        sound = {
            "chain_id": self._chain.chain_id,
            "account_number": account.account_number,
            "sequence": account.sequence,
            "gas_limit": GAS_LIMIT,
            "fee": (Coin(self._chain.denom, GAS_LIMIT // 100),),
        }
        faults = [
            {"chain_id": "another"},
            {"sequence": account.sequence + 7},
            {"timeout_height": 1},
            {"gas_limit": 1_000},
            {"fee": (Coin("unheld", 1),)},
        ]
        messages = self._moves.draw(sender)
        match rng.choices(("sound", "short of gas", "refused", "cut short"), (92, 3, 4, 1))[0]:
            case "refused":
                return KEYS[sender].sign_tx(messages, **sound | rng.choice(faults))
            case "cut short":
                return (tx := KEYS[sender].sign_tx(messages, **sound))[: rng.randrange(1, len(tx))]
            case "short of gas":
                sound["gas_limit"] = rng.randint(30_000, 70_000)
        account.sequence += 1
        return KEYS[sender].sign_tx(messages, **sound)
