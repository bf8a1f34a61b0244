import pytest

from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.context import ChainIdentity, Context
from cronmod.sdk.store import EmptyReader, Store


@pytest.fixture
def ctx():
    chain = ChainIdentity("test", AddressCodec("neutron"), "untrn")
    return Context(Store(EmptyReader()), chain, height=1, time_ns=0)
