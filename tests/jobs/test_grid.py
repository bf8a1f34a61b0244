from random import Random

import pytest

from cronmod.engine.due_index import NEVER
from cronmod.jobs.cron_expression import pack_masks, parse_cron
from cronmod.jobs.grid import Grid
from cronmod.sdk.times import SECOND


@pytest.mark.parametrize("cron", ["", "*/2 * * * *"])
def test_a_grid_agrees_with_a_list_of_its_ticks(cron):
    rng, unit = Random(0), 30 * SECOND if cron else 1
    for _ in range(400):
        start, period, now = rng.randint(1, 12), rng.randint(1, 4), rng.randint(0, 14)
        end = rng.randint(start, 30)
        grid = Grid(False, period, start, end)
        if cron:
            grid = Grid(True, 0, start * unit, end * unit, cron, pack_masks(parse_cron(cron)))
        steps = [n for n in range(start, end + 1) if (n % 4 if cron else (n - start) % period) == 0]
        ticks = [n * unit for n in steps]
        assert [n * unit for n in range(35) if grid.holds(n * unit)] == ticks
        coming = [n * unit for n in steps if n > now or start >= now]
        first = grid.first(now * unit)
        assert grid.upcoming(first, 99) == coming
        assert grid.last(first) == (coming[-1] if coming else NEVER)
        until = rng.randint(0, 35) * unit
        passed = grid.count(first, until)
        assert passed == sum(tick <= until for tick in coming)
        assert grid.advance(first, passed) == [*coming, NEVER][passed]
