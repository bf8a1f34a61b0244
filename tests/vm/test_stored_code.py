"""No block has to compile a contract that it calls, whatever happened to the cache."""

import shutil

import pytest

from cronmod_node.app import App
from cronmod_node.client.messages import store_code
from cronmod_node.store import Database
from cronmod_node.testing import Chain
from cronmod_node.vm import Vm, machine, programs
from tests.support.contracts import wasm
from tests.vm.wat import contract


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Gives the chain a disk cache, and room in memory for one contract."""

    def open_app(chain):
        database = Database(tmp_path / "state", sync=False)
        return App(database, Vm(tmp_path / "compiled", cache_size=1))

    monkeypatch.setattr(Chain, "_open_app", open_app)
    return tmp_path / "compiled"


def damage(cache):
    for file in cache.iterdir():
        file.write_bytes(file.read_bytes()[:-1])


def test_a_lost_cache_is_filled_before_the_first_block(cache, monkeypatch):
    with Chain() as chain:
        counter = chain.deploy(wasm("counter"))
        chain.store(contract())
        shutil.rmtree(cache)
        chain.restart()
        monkeypatch.setattr(machine, "compile_program", pytest.fail)
        chain.execute(counter, {"increment": {}})
        assert chain.query_contract(counter, {"count": {}}) == {"count": 1}


def test_a_damaged_cache_is_rebuilt_and_costs_no_gas(cache):
    with Chain() as chain:
        counter = chain.deploy(wasm("counter"))
        chain.execute(counter, {"increment": {}})
        before, (file,) = chain.execute(counter, {"increment": {}}), cache.iterdir()
        size = file.stat().st_size
        damage(cache)
        chain.restart()
        assert chain.execute(counter, {"increment": {}}).gas_used == before.gas_used
        assert file.stat().st_size == size


def test_simulated_uploads_cannot_push_stored_code_off_the_disk(cache, monkeypatch):
    monkeypatch.setattr(programs, "MAX_UNKEPT_BYTES", 50_000)
    with Chain() as chain:
        counter = chain.deploy(wasm("counter"))
        for number in range(10):
            chain.sign(store_code(chain.alice.address, contract(regions=[b"%d" % number])))
        assert len(list(cache.iterdir())) < 10
        monkeypatch.setattr(machine, "compile_program", pytest.fail)
        assert chain.query_contract(counter, {"count": {}}) == {"count": 0}
