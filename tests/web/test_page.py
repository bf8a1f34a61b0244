"""The overview and the entries' pages, in Chromium."""

import re

from playwright.sync_api import expect

from cronmod.proto import cronmod_pb
from cronmod.sdk.json_reader import write_json
from cronmod.sdk.times import SECOND
from tests.web.site import FAIL, PHONE, Site, copied, fact, height, row

MARKUP = "<img src=x onerror=alert(1)>\"'&amp;/?#%2F+ é"
EVERY_BLOCK = {"every_blocks": 1}


def test_rows_give_state_next_run_outcomes_and_funds(site, page):
    site.schedule("steady", 1000)
    site.schedule("broken", 1, FAIL)
    site.job("daily", {"cron": "0 9 * * *"})
    site.job("poor", EVERY_BLOCK, fund=100_000)
    site.job("stopped", EVERY_BLOCK, FAIL, pause_after_failures=2)
    site.job("once", {"at_height": 500}, fund=10_000)
    site.chain.advance(3)
    page.goto(site.url)

    expect(height(page)).to_have_text(str(site.chain.height))
    expect(row(page, "steady")).to_contain_text(re.compile("Scheduled.*in 992 blocks.*≈ 17 min"))
    expect(row(page, "broken")).to_contain_text("Failing")
    expect(row(page, "daily")).to_contain_text(
        re.compile(r"ActiveAt 09:00.*in 9 hours2030-01-01 09:00:00 UTC1,000,000,000 untrn\d")
    )
    expect(row(page, "poor")).to_contain_text("Low:")
    expect(row(page, "once")).not_to_contain_text("Low:")
    expect(row(page, "stopped")).to_contain_text("Pausedafter failures")
    expect(row(page, "stopped").get_by_role("img")).to_have_accessible_name(
        "Recent runs, newest first: Failed, Failed"
    )
    expect(page.get_by_role("button", name="Step")).to_have_count(0)


def test_users_text_stays_text_and_its_link_is_stable(site, page):
    name, shown = MARKUP + "\u202e", MARKUP + "\\u202e"
    site.schedule(name, 1, {MARKUP: {}})
    site.job(name, EVERY_BLOCK, {MARKUP: {}})
    site.chain.advance(2)
    for section in ("Jobs", "Schedules"):
        page.goto(site.url)
        page.get_by_role("searchbox").fill(MARKUP)
        page.get_by_role("region", name=section).get_by_role("link", name=shown).click()
        expect(page.locator("h1")).to_have_text(shown)
        page.reload()
        expect(page).to_have_title(f"{shown} · cronmod")
        expect(page.locator(".explanation")).to_contain_text("<img src=x")
        page.locator(".grid button").last.click()
        expect(fact(page, "Events")).to_contain_text("<img src=x")
        expect(page.locator("main img")).to_have_count(0)


def test_a_job_page_gives_the_reason_the_caller_and_each_run(site, page):
    chain = site.chain
    job = site.job("tick", {"every": {"seconds": 60}})
    chain.advance(60)
    chain.make_block(time_ns=chain.time_ns + 200 * SECOND)
    status = chain.query(cronmod_pb.QueryJobStatusRequest(id=job)).status
    last = status.job.last_run
    page.goto(f"{site.url}#/job?id={job}")

    expect(page.locator(".explanation")).to_have_text("It is next due at 2030-01-01 00:05:03 UTC.")
    assert copied(page, page, "caller address") == status.job.address
    expect(fact(page, "Ticks so far")).to_have_text("42 succeeded, 2 missed and merged")
    expect(fact(page, "Last fee")).to_contain_text(f"≈ {int(last.fee) * 1440:,} untrn a day")
    expect(page.get_by_text("Last 2 runs: 1 late, 2 ticks missed")).to_be_visible()
    expect(page.locator(".runs tbody tr").first).to_contain_text("late +20 seconds, 2 ticks missed")

    page.get_by_role("button", name="Run 2: Succeeded").press("Enter")
    run = page.locator(".run")
    expect(fact(run, "Gas")).to_have_text(f"{last.gas_used:,}")
    expect(fact(run, "Fee")).to_have_text(f"{int(last.fee):,} untrn")
    expect(fact(run, "Events")).to_contain_text("count 2")

    chain.transact(cronmod_pb.MsgCancelJob(sender=chain.alice.address, job={"id": job}))
    expect(page.locator(".title")).to_contain_text("Endedby its owner")
    page.goto(f"{site.url}#/job?id=99")
    expect(page.locator("h1")).to_have_text("Not found")


def test_a_job_page_shows_every_part_of_a_spec(site, page):
    chain = site.chain
    message = site.job_message(
        "full",
        {"every_blocks": 5, "end_height": 900, "max_runs": 7},
        missed_ticks={"policy": cronmod_pb.MISSED_TICK_POLICY_REPLAY, "replay_limit": 3},
        retries={"limit": 2},
    )
    coins = [{"denom": chain.denom, "amount": "1234"}]
    message.coins.add(**coins[0])
    message.spec.msgs.add(send={"to_address": chain.bob.address, "amount": coins})
    message.spec.msgs.add(stop=cronmod_pb.JOB_STOP_PAUSE)
    message.spec.condition.checks.add(
        contract=site.counter,
        query=write_json({"count": {}}),
        pointer="/count",
        comparison=cronmod_pb.COMPARISON_GE,
        value="5",
    )
    chain.transact(message)
    chain.advance(6)
    page.goto(f"{site.url}#/job?id=1")
    for term, words in {
        "Until": "block 900",
        "Runs left": "7 of 7",
        "Missed ticks": "The latest 3 are replayed",
        "On failure": "Retries up to 2 times",
        "Coins held": "1,234 untrn",
        "Only if": "/count ≥ 5",
        "Send to": chain.bob.address,
        "Then": "Pause this job",
    }.items():
        expect(fact(page, term)).to_contain_text(words)
    expect(page.locator(".runs")).to_contain_text("Condition false")


def test_numbers_past_a_double_keep_every_digit(page):
    with Site(initial_height=2**60 + 1) as site:
        site.schedule("far", 2**61 + 1)
        due = site.chain.height + 2**61 + 1
        job = site.job("exact", EVERY_BLOCK, {"pay": 2**64 - 1})
        page.goto(site.url)
        expect(height(page)).to_have_text(f"{site.chain.height:,}")
        expect(row(page, "far")).to_contain_text(f"in {2**61:,} blocksblock {due:,}")
        page.goto(f"{site.url}#/job?id={job}")
        expect(fact(page, "Call")).to_contain_text('{"pay":18446744073709551615}')


def test_search_and_paging_work_by_keyboard(site, page):
    chain = site.chain
    chain.transact(*(site.job_message(f"job-{n:02}", {"cron": "@yearly"}) for n in range(35)))
    site.job("bobs", EVERY_BLOCK, owner=chain.bob)
    site.schedule("job-2-schedule")
    page.goto(site.url)
    jobs = page.get_by_role("region", name="Jobs")
    jobs.get_by_role("button", name="Next").focus()
    for key, shown in [("Enter", "16\u201330 of 36"), ("Enter", "31\u201336 of 36")]:
        page.keyboard.press(key)
        expect(jobs).to_contain_text(shown)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(jobs.get_by_role("link").first).to_have_text("job-15")

    page.keyboard.type("/job-2")
    names = [f"job-2{n}" for n in range(10)]
    expect(page.locator("td a")).to_have_text([*names, "job-2-schedule"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("job-20")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("job-2")
    page.get_by_role("searchbox").fill(f" {chain.bob.address} ")
    expect(page.locator("td a")).to_have_text(["bobs"])
    expect(page.get_by_role("region", name="Schedules")).to_contain_text("None matches")


def test_new_blocks_leave_focus_and_selection_alone(site, page):
    site.schedule("m")
    page.goto(site.url)
    link = page.get_by_role("link", name="m", exact=True)
    link.focus()
    before = height(page).text_content()
    height(page).evaluate("figure => getSelection().selectAllChildren(figure)")
    site.schedule("a")
    expect(row(page, "a")).to_be_visible()
    expect(link).to_be_focused()
    assert page.evaluate("String(getSelection())").strip() == before
    page.evaluate("getSelection().removeAllRanges()")
    expect(height(page)).to_have_text(str(site.chain.height))


def test_an_unreachable_node_is_announced_until_it_is_back(site, page):
    page.goto(site.url)
    expect(page.locator(".connection")).to_contain_text("Live")
    site.stop()
    expect(page.get_by_role("alert")).to_contain_text(
        f"The node is unreachable. What you see is from block {site.chain.height}."
    )
    site.chain.advance(5)
    site.start()
    expect(height(page)).to_have_text(str(site.chain.height))
    expect(page.get_by_role("alert")).to_be_empty()


def test_it_fits_a_phone_and_follows_its_colour_scheme(site, page):
    site.schedule("W" * 256, 1, FAIL)
    site.job("W" * 64, {"cron": "*/7 */5 */2 */2 */2"}, fund=1)
    page.set_viewport_size(PHONE)
    for path, title in {
        "/": "Overview",
        "/job?id=1": "W" * 64,
        "/schedule?name=" + "W" * 256: "W" * 256,
        "/new": "New job",
    }.items():
        page.goto(f"{site.url}#{path}")
        expect(page.locator("h1")).to_have_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        red = re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert (int(red[0]) < 128) == (scheme == "dark")
