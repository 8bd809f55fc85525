"""What the points rules leave behind, besides the consequences of every game."""

from latchwork import game

ATTENTION = "attention"


class Attention(game.Consequence, frozen=True, tag="attention"):
    text = "Someone's attention is attracted."
    tally = ATTENTION, 1


class WeaponBroken(game.Harm, frozen=True, tag="weapon-broken"):
    text = "The weapon is Broken."


class ValuableDamaged(game.Harm, frozen=True, tag="valuable-damaged"):
    text = "What the device protects is damaged; the GM says how badly."


class AffinityLost(game.Harm, frozen=True, tag="affinity-lost"):
    text = "The watching ally's affinity drops one level."


class PartyExposed(game.Consequence, frozen=True, tag="party-exposed"):
    text = "Each other party member becomes its target after taking one Main Activity."
