"""An in-process chain behind the real gRPC and REST servers."""

from contextlib import ExitStack

import urllib3

from cronmod_node.api.dev import DevBackend
from cronmod_node.api.gateway import Gateway
from cronmod_node.api.grpc_server import serve_grpc
from cronmod_node.api.rest_server import serve_rest
from cronmod_node.client import Client
from cronmod_node.testing import Chain


class _Backend(DevBackend):
    def __init__(self, chain):
        super().__init__(chain.driver)
        self._chain = chain
        self.makes_blocks = True

    def broadcast(self, tx):
        check = super().broadcast(tx)
        if self.makes_blocks and not check.code:
            self.make_block()
        return check

    def make_block(self, txs=None):
        with self._chain.driver.lock:
            self.record(self._chain.make_block(txs))


class Served(ExitStack):
    """Each transaction gets a block at once, unless `backend.makes_blocks` is turned off."""

    def __init__(self, backend=None, **rest_options):
        super().__init__()
        self.chain = self.enter_context(Chain())
        self.backend = backend or _Backend(self.chain)
        self.gateway = Gateway(self.chain.app, self.backend)
        self.grpc_server = serve_grpc(self.gateway, "127.0.0.1:0")
        self.callback(self.grpc_server.stop)
        self.rest_server = serve_rest(self.gateway, "127.0.0.1:0", **rest_options)
        self.callback(self.rest_server.stop)
        self.grpc = f"127.0.0.1:{self.grpc_server.port}"
        self.api = f"http://127.0.0.1:{self.rest_server.port}"
        self.client = self.enter_context(Client(self.grpc, self.chain.alice))
        self._http = self.enter_context(urllib3.PoolManager(retries=False, timeout=60))

    def get(self, path, **options):
        return self._http.request("GET", self.api + path, **options)

    def post(self, path, **options):
        return self._http.request("POST", self.api + path, **options)
