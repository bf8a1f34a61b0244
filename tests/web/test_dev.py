"""The page of a real `cronmod dev`, with its commands pasted into a shell."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cronmod.sdk.times import SECOND, parse_time
from tests.support.nodes import dev_node, get
from tests.web.site import copied, fact, height, row


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    def remove_schedules(genesis):
        with genesis.editing("cron") as cron:
            del cron.scheduleList[:]

    home = tmp_path_factory.mktemp("web")
    with dev_node(home, block_time="0", edit_genesis=remove_schedules) as started:
        yield started


def paste(node, command):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | node.environment | {"PATH": path}
    result = subprocess.run(
        command.replace(" --from ", " -y --from "),
        shell=True,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def chain_time(node):
    return parse_time(json.loads(get(f"{node.api}/dev"))["time"])


def test_every_command_that_the_page_offers_works(node, page):
    page.goto(node.api)
    for title in ("Jobs", "Schedules"):
        section = page.get_by_role("region", name=title)
        paste(node, copied(page, section, "command"))
        expect(section.get_by_role("link", name="tick")).to_be_visible()

    name = "-it's <b>$1</b>"
    page.get_by_role("link", name="New job").click()
    page.get_by_role("button", name="Interval").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Priority").select_option("Medium")
    page.get_by_label("Fee balance").fill("5000")
    expect(page.locator(".command")).to_contain_text("--fund 5000untrn")
    caller = fact(page, "Caller").locator("code").text_content()
    paste(node, copied(page, page, "command"))

    page.get_by_role("link", name="Overview").click()
    expect(row(page, name)).to_contain_text("Every 10 minutes")
    page.get_by_role("link", name=name).click()
    expect(fact(page, "Priority")).to_contain_text("Medium")
    expect(fact(page, "Caller")).to_contain_text(caller)
    paste(node, copied(page, page.locator(".notice", has_text="Low balance"), "command"))
    expect(page.get_by_text("Low balance")).to_have_count(0)


def test_the_buttons_move_the_clock(node, page):
    page.goto(node.api)
    start = node.height()
    page.get_by_role("button", name="Step").click()
    expect(height(page)).to_have_text(f"{start + 1}")
    page.get_by_role("button", name="+100 blocks").click()
    expect(height(page)).to_have_text(f"{start + 101}")
    before = chain_time(node)
    page.get_by_role("button", name="+1 day").click()
    expect(height(page)).to_have_text(f"{start + 102}")
    assert chain_time(node) - before >= 86_400 * SECOND
