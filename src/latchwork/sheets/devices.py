"""A device in any game, and the states that it can be in."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from latchwork.core.consequences import Consequence, Disabled, SetOff
from latchwork.core.errors import BadInput
from latchwork.core.kinds import Flag, OneOf
from latchwork.core.options import Settings
from latchwork.core.text import listed, slug
from latchwork.sheets.fields import Link
from latchwork.sheets.records import Character, Lookup, Moment, Target

WORKING, DISABLED, SPENT = "working", "disabled", "spent"

StateWords = Mapping[str, Mapping[str, str]]
"""For each kind of device, its own words for some states."""


class DeviceState(OneOf):
    """A device's state. `words` say how each kind of device shows a state, and are read too."""

    def __init__(self, help: str, names: tuple[str, ...], words: StateWords) -> None:
        super().__init__(help, names)
        self.words = words
        self._states = {word: state for kind in words.values() for state, word in kind.items()}

    def with_more(self, names: tuple[str, ...], words: StateWords | None = None) -> "DeviceState":
        """This kind with a game's further states, and the words of its further kinds of device."""
        return DeviceState(self.help, self.names + names, {**self.words, **(words or {})})

    def read(self, name: str, given: object) -> str:
        word = slug(given) if isinstance(given, str) else ""
        return super().read(name, self._states.get(word, given))


_STATES = (WORKING, DISABLED, SPENT)
_WORDS = {"lock": {WORKING: "locked", DISABLED: "open"}, "trap": {WORKING: "live"}}
TRUE_STATE = DeviceState("Its real state, whatever the party believes.", _STATES, _WORDS)
BELIEVED_STATE = DeviceState(
    "The state that the party believes, if that is not the true one.", _STATES, _WORDS
)


class Device(Target, frozen=True, kw_only=True):
    """A lock, a trap, or any other mechanism that a game lets the party beat."""

    noun = "device"
    set_by_play: ClassVar[tuple[str, ...]] = ("believed",)

    kind: Annotated[str, OneOf("The kind of device.", ("lock", "trap"))] = "lock"
    state: Annotated[str, TRUE_STATE] = WORKING
    believed: Annotated[str | None, BELIEVED_STATE] = None
    key_only: Annotated[bool, Flag("It opens only with its key, so nobody can pick it.")] = False
    fitted_to: Annotated[
        str | None, Link("The lock that it is fitted to. Work on that lock sets it off.", "device")
    ] = None
    rolls: Annotated[
        str | None,
        OneOf(
            "Whether its checks are rolled in secret. By default the rules decide.",
            ("secret", "open"),
        ),
    ] = None

    @property
    def known_state(self) -> str:
        return self.believed or self.state

    @property
    def is_live_trap(self) -> bool:
        return self.kind == "trap" and self.state == WORKING

    @property
    def going_off(self) -> SetOff:
        """What it does to itself when something other than work on it sets it off."""
        return SetOff(spent=not getattr(self, "persistent", False))

    @property
    def is_avoided(self) -> bool:
        """Whether the party gets past it just by knowing of it, as with a trip wire."""
        return False

    def in_words(self, state: str) -> str:
        """The word for a state of this kind of device, such as "locked"."""
        states = self.options()["state"].kind
        words = states.words.get(self.kind, {}) if isinstance(states, DeviceState) else {}
        return words.get(state, state)

    def unless_in(self, *states: str) -> str | None:
        """The reason why a job is closed, unless the party takes it to be in one of `states`."""
        state = self.known_state
        return None if state in states else f"{self.name} is {self.in_words(state)}."

    def field_in_words(self, field: str) -> str:
        text = super().field_in_words(field)
        return self.in_words(text) if isinstance(self.options()[field].kind, DeviceState) else text

    def in_state(self, true: str, believed: str, **changes: object) -> Self:
        return self.replace(state=true, believed=None if believed == true else believed, **changes)

    def as_it_looks(self, who: Character | None) -> Self:
        return super().as_it_looks(who).in_state(self.known_state, self.known_state)

    def settled(self, rules: Settings) -> Self:
        return self.in_state(self.state, self.known_state)

    def after(self, consequence: Consequence, moment: Moment) -> Self:
        match consequence:
            case SetOff(spent=True):
                return self.in_state(SPENT, SPENT)
            case Disabled(traceless=traceless):
                return self.in_state(DISABLED, DISABLED).with_traces(traceless)
        return self

    def seemingly_after(self, consequence: Consequence, moment: Moment) -> Self:
        """This device after a false success, which looks to the party just like a real one."""
        real = self.after(consequence, moment)
        return real.in_state(self.state, real.known_state).with_traces(False)

    @classmethod
    def kinds_by_field(cls) -> Mapping[str, tuple[str, ...]]:
        return {"key_only": ("lock",), "fitted_to": ("trap",), **cls.only_for}

    def with_traces(self, traceless: bool) -> Self:
        return self.replace(traceless=traceless) if "traceless" in self.options() else self

    def validate(self) -> None:
        for field, kinds in self.kinds_by_field().items():
            if self.kind not in kinds and getattr(self, field) != self.options()[field].default:
                raise BadInput(
                    f"`{field}` applies only where `kind` is {listed(kinds)}. "
                    "Leave it out, or change `kind`."
                )

    def validate_among(self, scene: Lookup) -> None:
        if self.fitted_to == self.name:
            raise BadInput(f"{self.name} cannot be fitted to itself. Name a lock in `fitted_to`.")
        if self.fitted_to and (other := scene.linked(self.fitted_to, Device)).kind != "lock":
            raise BadInput(
                f"{self.name} can be fitted only to a lock, and the `kind` of {other.name} is "
                f"{other.kind}. Change that, or the trap's `fitted_to`."
            )


DcShown = Annotated[bool, Flag("The players know its DC, which gives them odds and advice.")]
