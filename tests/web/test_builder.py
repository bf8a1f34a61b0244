"""The box that explains a trigger, and the commands that the page offers."""

import subprocess
from random import Random

from playwright.sync_api import expect

from cronmod.proto import cronmod_pb
from tests.web.site import copied, fact


def shell_words(command):
    """As a real shell splits them."""
    script = f"cronmod() {{ printf '%s\\0' \"$@\"; }}; {command}"
    return subprocess.check_output(["sh", "-c", script]).decode().split("\0")[:-1]


def test_an_expression_is_explained_as_it_is_typed(site, page):
    page.goto(f"{site.url}#/new")
    box, meaning = page.get_by_label("Cron expression"), page.locator(".meaning")
    box.fill("0 22-2 * * *")
    expect(meaning).to_contain_text('hour: the range "22-2" is reversed')
    expect(page.locator(".command")).to_have_count(0)
    box.clear()
    box.press_sequentially("0 9 13 * FRI")
    expect(meaning).to_contain_text("At 09:00, on day 13 of the month, or on Friday")
    expect(box).to_be_focused()
    expect(page.locator(".ticks td")).to_contain_text(["2030-01-04 09:00:00", "Fri 4 Jan, 04:00"])

    page.get_by_role("button", name="Hourly").click()
    expect(box).to_have_value("0 * * * *")
    expect(meaning).to_contain_text("Every hour24 runs a day")
    page.get_by_role("button", name="Blocks").click()
    expect(page.locator(".ticks td")).to_contain_text(["block 12", "≈ 2030-01-01 00:00:12"])


def test_the_cost_comes_from_a_rehearsal(site, page):
    page.goto(f"{site.url}#/new?cron=@hourly")
    cost = page.get_by_role("region", name="Cost")
    page.get_by_label("Contract").fill(site.counter)
    page.get_by_label("Owner").fill(site.chain.alice.address)
    page.get_by_label("Message").fill("{increment}")
    expect(cost).to_contain_text("The message is not JSON")
    page.get_by_label("Message").fill('{"fail": {}}')
    expect(cost).to_contain_text("The rehearsal failed")
    page.get_by_label("Message").fill('{"increment": {}}')
    job = site.job_message("my-job", {"cron": "@hourly"}, fund=10**6)
    quote = site.chain.query(cronmod_pb.QueryQuoteRequest(job=job))
    expect(fact(cost, "Per day")).to_have_text(f"≈ {int(quote.run.fee) * 24:,} untrn")
    expect(fact(cost, "Per run")).to_contain_text(f"{int(quote.run.fee):,} untrn")
    expect(fact(cost, "Caller")).to_contain_text(quote.address)
    page.get_by_label("Fee balance").fill("1,5")
    expect(cost).to_contain_text("must be a whole number of untrn")


def test_a_shell_reads_the_command_as_it_was_typed(site, page):
    name, message = "-it's $HOME `x` *", '{"a": "\'\\"$(x)!",\n "n": 18446744073709551615}'
    page.goto(f"{site.url}#/new?cron=*/5 * * * *")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Message").fill(message)
    page.get_by_label("Fee balance").fill("9,007,199,254,740,993")
    expect(page.locator(".command")).to_contain_text("9007199254740993untrn")
    assert shell_words(copied(page, page, "command")) == [
        *("tx", "job", "create", "--cron", "*/5 * * * *", "--execute", "CONTRACT", message),
        *("--fund", "9007199254740993untrn", "--from", "KEY", "--", name),
    ]

    rng = Random(1)
    letters = "a1 \t\n'\"\\$*?~#=,.{}[]()é-"
    words = ["".join(rng.choices(letters, k=rng.randrange(6))) for _ in range(500)]
    build = "async words => (await import('/web/shell.js')).command(['cronmod', ...words])"
    assert shell_words(page.evaluate(build, words)) == words
