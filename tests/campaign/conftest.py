from itertools import count

import pytest

from tests.campaign.table import Table


@pytest.fixture
def table(tmp_path):
    """Makes a campaign: the ruleset's example, unless a scene is given."""
    numbers = count()
    return lambda *arguments, **named: Table(tmp_path / f"{next(numbers)}.db", *arguments, **named)
