"""The page in front of an in-process chain, and a browser to read it with."""

import shutil
from contextlib import ExitStack, contextmanager

from playwright.sync_api import sync_playwright

from cronmod.proto import cronmod_pb
from cronmod.sdk.json_reader import write_json
from cronmod_node.api.dev import DevBackend
from cronmod_node.api.gateway import Gateway
from cronmod_node.api.rest_server import serve_rest
from cronmod_node.testing import Chain
from cronmod_node.web import routes
from tests.support.contracts import wasm

INCREMENT = {"increment": {}}
FAIL = {"fail": {}}
DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 360, "height": 740}


@contextmanager
def chromium():
    executable = shutil.which("chromium")
    assert executable, "the web page's tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


class Site(ExitStack):
    """Blocks come only when the caller makes them."""

    def __init__(self, app_state=None, **chain_options):
        super().__init__()
        self.chain = self.enter_context(Chain(app_state, **chain_options))
        self._routes = routes(self.chain.app)
        self._gateway = Gateway(self.chain.app, DevBackend(self.chain.driver))
        self._port = 0
        self.start()
        self.callback(self.stop)
        self.url = f"http://127.0.0.1:{self._port}/"
        self.counter = self.chain.deploy(wasm("counter"))

    def start(self):
        self._server = serve_rest(self._gateway, f"127.0.0.1:{self._port}", self._routes)
        self._port = self._server.port

    def stop(self):
        self._server.stop()

    def schedule(self, name, period=1, message=INCREMENT):
        self.chain.add_schedule(name, period, [(self.counter, message)])

    def job_message(self, name, trigger, message=INCREMENT, fund=10**9, owner=None, **spec):
        call = {"contract": self.counter, "msg": write_json(message)}
        return cronmod_pb.MsgCreateJob(
            owner=(owner or self.chain.alice).address,
            name=name,
            spec={"trigger": trigger, "msgs": [{"execute": call}], **spec},
            fee_funds={"denom": self.chain.denom, "amount": str(fund)},
        )

    def job(self, *arguments, owner=None, **options):
        message = self.job_message(*arguments, owner=owner, **options)
        result = self.chain.transact(message, sender=owner)
        return result.response(cronmod_pb.MsgCreateJobResponse).id


def row(page, name):
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=name, exact=True))


def fact(within, term):
    return within.locator(f'.facts > [data-key="{term}"] > dd')


def height(page):
    return page.locator(".vital .figure").first


def copied(page, within, what):
    within.get_by_role("button", name=f"Copy the {what}").click()
    page.get_by_text(f"Copied the {what}").wait_for()
    return page.evaluate("navigator.clipboard.readText()")
