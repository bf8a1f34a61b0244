"""The funded accounts of `cronmod dev`. Clients import this, so it must stay light."""

from typing import NamedTuple


class DemoAccount(NamedTuple):
    name: str
    address: str
    mnemonic: str


# BIP-39's first three test vectors: everyone has these keys.
DEMO_ACCOUNTS = (
    DemoAccount(
        "alice", "neutron19rl4cm2hmr8afy4kldpxz3fka4jguq0aclyl9j", "abandon " * 11 + "about"
    ),
    DemoAccount(
        "bob",
        "neutron1avgyh77ycn997ja45q5q8ss8y9mr424jy9t30x",
        "legal winner thank year wave sausage worth useful legal winner thank yellow",
    ),
    DemoAccount(
        "carol",
        "neutron16ns2f3vrquy0vpyvkg92dxhymmran5f7qrvdc0",
        "letter advice cage absurd amount doctor acoustic avoid letter advice cage above",
    ),
)
