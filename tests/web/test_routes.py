import re
from urllib.parse import urljoin

import pytest
import urllib3

from cronmod.sdk.times import SECOND
from cronmod_node.web import run_events
from tests.web.site import FAIL


def get(site, path, **fields):
    return urllib3.request("GET", site.url + path, fields=fields)


def events(site, kind, entry, height):
    return get(site, "web/events", kind=kind, entry=str(entry), height=str(height))


def test_every_file_that_the_page_names_is_served_under_the_policy(site):
    waiting, seen = [site.url], set()
    while waiting:
        seen.add(url := waiting.pop())
        reply = urllib3.request("GET", url)
        assert reply.status == 200, url
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'; ")
        named = re.findall(r'(?:href=|src=| from )"([^"]+\.\w+)"', reply.data.decode())
        waiting += {urljoin(url, name) for name in named} - seen
    assert f"{site.url}web/views/history.js" in seen
    assert get(site, "web/endpoints.py").status == 404


def test_the_summary_follows_gas_failures_and_backlog(site):
    chain = site.chain
    for name in "abcdef":
        site.schedule(name, message=FAIL if name == "a" else {"increment": {}})
    chain.make_block(time_ns=chain.time_ns + 86_400 * SECOND)
    chain.advance(1)
    summary = get(site, "web/summary").json()
    assert (summary["height"], summary["backlog"]) == (str(chain.height), ["schedule"])
    assert summary["block_seconds"] == 1
    assert summary["blocks"][-1] == {
        "height": str(chain.height),
        "runs": 5,
        "failures": 1,
        "gas_used": str(sum(chain.schedule_status(name).last_run.gas_used for name in "abcde")),
        "gas_budget": "50000000",
    }
    chain.remove_schedule("a")
    chain.advance(100)
    summary = get(site, "web/summary").json()
    assert (summary["backlog"], len(summary["blocks"])) == ([], 60)


def test_each_run_has_its_own_events_and_no_others(site):
    site.schedule("a")
    site.schedule("b", message=FAIL)
    site.schedule("c")
    first, second = (site.job(name, {"every_blocks": 1}) for name in "ab")
    site.chain.advance(1)

    def types(kind, entry):
        found = events(site, kind, entry, site.chain.height).json()["events"]
        return [event["type"] for event in found]

    assert types("schedule", "a") == ["execute", "wasm", "schedule_executed"]
    assert types("schedule", "b") == ["schedule_failed"]
    assert types("schedule", "c") == ["execute", "wasm", "schedule_executed"]
    assert types("job", first) == types("job", second) == ["execute", "wasm", "job_executed"]
    assert events(site, "schedule", "d", site.chain.height).status == 404


def test_old_events_make_room_for_new(site, monkeypatch):
    monkeypatch.setattr(run_events, "MAX_KEPT_BYTES", 2000)
    site.schedule("a")
    site.chain.advance(20)
    assert events(site, "schedule", "a", site.chain.height).status == 200
    assert events(site, "schedule", "a", site.chain.height - 15).status == 404


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("web/explain", "expected 5 fields"),
        ("web/explain?expression=61+*+*+*+*", 'minute: "61" is not allowed'),
        ("web/explain?expression=%FF", "plain ASCII"),
        ("web/events?kind=job&entry=1&height=-1", "give a kind"),
        ("web/events?kind=other&entry=1&height=1", "give a kind"),
    ],
)
def test_a_bad_request_is_told_why(site, path, words):
    reply = get(site, path)
    assert reply.status == 400
    assert words in reply.json()["message"]
