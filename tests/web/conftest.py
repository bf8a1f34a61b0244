import pytest
from playwright.sync_api import expect

from tests.web.site import DESKTOP, Site, chromium

expect.set_options(timeout=30_000)


# For one module only: Playwright keeps an event loop running, which other tests would trip over.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def site():
    with Site() as started:
        yield started


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a breach of the security policy or an outside request."""
    context = browser.new_context(
        viewport=DESKTOP,
        timezone_id="America/New_York",
        permissions=["clipboard-read", "clipboard-write"],
    )
    opened = context.new_page()
    faults, origins = [], set()

    def log(message):
        # The browser also reports each refused request, which is no fault.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    opened.on("console", log)
    opened.on("pageerror", lambda error: faults.append(error.stack))
    opened.on("request", lambda request: origins.add(request.url.split("/")[2]))
    yield opened
    context.close()
    assert not faults
    assert len(origins) == 1
