"""What is kept from one view to the next never outlasts an edit of what it came from."""

from contextlib import suppress
from random import Random

import pytest

from latchwork import LatchworkError
from latchwork.campaign import Campaign
from latchwork.campaign.views import offers
from latchwork.rules.registry import BUILT_IN


def task_on_offer(campaign, who):
    [position] = campaign.seat(who).positions().values()
    return position.task


def test_an_offer_follows_the_character_the_device_and_the_progress(tmp_path):
    with Campaign.create(tmp_path / "c.db", "pathfinder2e") as campaign:
        campaign.add("character", {"name": "Ilse", "bonus": 5})
        gate = {"name": "Gate", "lock": "average", "shown": True, "dc_shown": True}
        campaign.add("device", gate)
        assert task_on_offer(campaign, "Ilse").bonus == 5
        campaign.change("Ilse", {"bonus": 9})
        assert task_on_offer(campaign, "Ilse").bonus == 9
        campaign.change("Gate", {"dc": 27})
        assert task_on_offer(campaign, "Ilse").dc == 27
        attempt = campaign.gm.start(None, "Gate", character="Ilse")
        campaign.gm.roll(attempt.id, attempt.step, 20, whole_check=True)
        assert task_on_offer(campaign, "Ilse").earned == 2


def test_an_offer_follows_a_record_that_its_device_only_names(tmp_path):
    with Campaign.create(tmp_path / "c.db", "points", example=True) as campaign:
        who, npc = campaign.records("character")[0], campaign.records("npc")[0]
        device = campaign.add("device", {"name": "Gate", "witnesses": [npc.name]})

        def witness():
            positions = campaign.gm.positions().items()
            return next(at.task.witness for key, at in positions if f"{who.id}-{device.id}" in key)

        before = witness()
        other = next(
            a for a in npc.suggestions(campaign.snapshot().world.rules)["affinity"] if a != before
        )
        campaign.change(npc.name, {"affinity": other})
        assert witness() == other


def all_that_is_seen(campaign):
    seats = [campaign.gm, *(campaign.seat(who.id) for who in campaign.records("character"))]
    return [(seat.view(), seat.positions()) for seat in seats]


def act_at_random(campaign, random):
    view = campaign.view()
    target, who = random.choice(view.targets), random.choice(view.characters)
    attempts = [each for each in view.attempts if each.pending]
    trap = random.choice([each for each in view.targets if each.may_set_off] or [target])

    def start():
        campaign.gm.start(random.choice(target.offers).task, target.id, character=who.id)

    def step():
        attempt = random.choice(attempts)
        if actions := attempt.pending.actions:
            campaign.gm.choose(attempt.id, attempt.step, random.choice(actions).id)
        else:
            campaign.gm.roll(attempt.id, attempt.step)

    acts = [
        *[start] * 3 * bool(target.offers),
        *[step] * 8 * bool(attempts),
        *[lambda: campaign.undo(view.attempts[0].id, view.attempts[0].step)] * bool(view.attempts),
        lambda: campaign.reveal(target.id, not target.shown),
        lambda: campaign.reveal_dc(target.id, not target.dc_shown),
        lambda: campaign.set_deadline(
            random.choice([6, 12, 60, None]), random.choice([target.id, None])
        ),
        lambda: campaign.advance(6),
        lambda: campaign.set_off(trap.id, [who.id]),
        lambda: campaign.level_up(who.id),
        lambda: campaign.change(who.id, {"name": f"{who.name}a"}),
    ]
    with suppress(LatchworkError):
        random.choice(acts)()


@pytest.mark.parametrize("game", BUILT_IN)
def test_kept_offers_are_those_that_would_be_made_anew(tmp_path, game):
    random = Random(game)
    with Campaign.create(tmp_path / "c.db", game, example=True, dice=random) as campaign:
        for _ in range(80):
            act_at_random(campaign, random)
            kept = all_that_is_seen(campaign)
            offers._kept.cache_clear()
            assert kept == all_that_is_seen(campaign)
