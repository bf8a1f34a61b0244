"""Times the web page in Chromium, on a crowded chain."""

from statistics import median

from benchmarks.report import Table
from cronmod_node.client.keys import Key
from tests.web.site import Site, chromium

ROUNDS = 15
# From an action until the list begins with the expected name, on the browser's clock.
_TIMED = """async ([action, value, section, first]) => {
  const list = document.querySelector(`[aria-label=${section}]`);
  const started = performance.now();
  if (action === "search") {
    const box = document.querySelector("[type=search]");
    box.value = value;
    box.dispatchEvent(new Event("input"));
  } else list.querySelector(".pager button:last-child").click();
  const isShown = () => list.querySelector("td a")?.textContent === first;
  while (!isShown()) await new Promise(requestAnimationFrame);
  return performance.now() - started;
}"""


def crowded(count):
    owner = Key.for_testing("alice").address
    send = {"to_address": owner, "amount": [{"denom": "untrn", "amount": "1"}]}
    spec = {"trigger": {"cron": "@yearly"}, "msgs": [{"send": send}]}
    call = {"contract": owner, "msg": "{}"}
    names = [f"n{index:06}" for index in range(count)]
    jobs = [
        {"id": n, "owner": owner, "name": name, "spec": spec} for n, name in enumerate(names, 1)
    ]
    schedules = [{"name": name, "period": 10**6, "msgs": [call]} for name in names]
    return Site({"job": {"jobs": jobs}, "cron": {"scheduleList": schedules}}), names


def run(count=100_000):
    site, names = crowded(count)
    with site, chromium() as browser:
        page = browser.new_page()
        timings = {"load": [], "next page of jobs": [], "next page of schedules": [], "search": []}
        for _ in range(ROUNDS):
            page.goto(site.url)
            page.locator("td a").first.wait_for()
            timings["load"].append(page.evaluate("performance.now()"))
        for turn in range(1, ROUNDS + 1):
            for section in ("Jobs", "Schedules"):
                taken = page.evaluate(_TIMED, ["next", None, section, names[15 * turn]])
                timings[f"next page of {section.lower()}"].append(taken)
        for name in names[100 :: count // ROUNDS]:
            first = name[:-2] + "00"
            timings["search"].append(page.evaluate(_TIMED, ["search", name[:-2], "Jobs", first]))
    title = f"The web page with {count:,} jobs and as many schedules: milliseconds"
    table = Table(title, "action", "median", "worst")
    for action, taken in timings.items():
        table.add(action, float(median(taken)), float(max(taken)))
