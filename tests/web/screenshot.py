"""Remakes docs/screenshot.png from a real chain: python -m tests.web.screenshot"""

from pathlib import Path

from cronmod.proto import cronmod_pb
from cronmod.sdk.json_reader import write_json
from cronmod.sdk.times import SECOND
from tests.web.site import FAIL, Site, chromium

TARGET = Path(__file__).parents[2] / "docs" / "screenshot.png"


def populate(site):
    chain = site.chain
    chain.block_time_ns = 2 * SECOND
    site.schedule("distribute-rewards", 3)
    site.schedule("update-oracle", 7)
    site.job("compound-vault", {"cron": "* * * * *"}, fund=15_000_000)
    site.job("game-loop", {"every": {"seconds": 10}}, fund=400_000, owner=chain.bob)
    busy = {
        "contract": site.counter,
        "query": write_json({"count": {}}),
        "pointer": "/count",
        "comparison": cronmod_pb.COMPARISON_GE,
        "value": "840",
    }
    order = {"condition": {"checks": [busy]}, "fund": 8_000_000, "owner": chain.carol}
    site.job("limit-order", {"every_blocks": 9}, **order)
    site.job("payroll", {"cron": "0 9 * * FRI"}, fund=50_000)
    site.job("sweep-fees", {"every_blocks": 20}, FAIL, fund=2_000_000, pause_after_failures=3)
    chain.advance(1200)


def main():
    with Site() as site, chromium() as browser:
        populate(site)
        page = browser.new_page(viewport={"width": 1200, "height": 802})
        page.goto(site.url)
        page.get_by_role("link", name="update-oracle").wait_for()
        page.screenshot(path=TARGET)


if __name__ == "__main__":
    main()
