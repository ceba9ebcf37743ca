"""What a game understands: its dictionary, and the templates of its commands."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from cogagent.worlds.text.story import word

ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ \n0123456789.,!?_#'\"/\\-:()"
WORDS = re.compile(r"[a-z0-9]+(?:[-'][a-z0-9]+)*")
_PLAIN = "north south east west northeast northwest southeast southwest up down enter exit wait jump"
_SINGLE = "take drop open close read examine search push pull move turn eat drink wear remove enter climb attack light"
COMMON_TEMPLATES = (
    *_PLAIN.split(),
    *(f"{verb} OBJ" for verb in _SINGLE.split()),
    *("take all", "turn on OBJ", "turn off OBJ", "look under OBJ", "talk to OBJ", "put OBJ in OBJ", "put OBJ on OBJ"),
    *("give OBJ to OBJ", "show OBJ to OBJ", "unlock OBJ with OBJ", "attack OBJ with OBJ", "throw OBJ at OBJ"),
    *("tie OBJ to OBJ", "cut OBJ with OBJ", "ask OBJ about OBJ"),
)
"""What most games understand, for those whose grammar Jericho does not have."""
_NOT_NAMES = """a about above across after again against all also an and another any anything are around as at away be
    behind below beneath beside between both but by can down each every everything except for from has have he her here
    him his i in inside into is it its me my myself no not of off on one onto or out outside over she so
    some that the their them then there these they this those through to too toward towards under up upon was were
    what where which who with yes you your yourself"""
NOT_NAMES = frozenset(_NOT_NAMES.split())


class Grammar:
    """A game's ``templates``, such as "put OBJ in OBJ", and the ``words`` of its dictionary.

    A game reads only the first ``word_length`` letters of a word, so its dictionary has "mailbo" for "mailbox".
    """

    def __init__(self, name: str, story: bytes, templates: Iterable[str] | None, max_score: int) -> None:
        self.name, self.max_score = name, max_score
        self.word_length = 6 if story[0] <= 3 else 9
        flags = dict(_dictionary(story))
        self.words = frozenset(flags)
        # Both Infocom and Inform mark a noun with 0x80; Infocom marks an adjective with 0x20.
        self.noun_words = frozenset(entry for entry, flag in flags.items() if flag & 0x80)
        self.adjective_words = frozenset(entry for entry, flag in flags.items() if flag & 0x20)
        marked = self.noun_words | self.adjective_words
        self._names = marked if len(marked) > len(flags) // 8 else self.words
        known = (each for each in COMMON_TEMPLATES if each.split()[0][: self.word_length] in self.words)
        self.templates = tuple(dict.fromkeys(known if templates is None else templates))
        self.nouns = lru_cache(maxsize=1 << 14)(self._nouns)
        """The distinct words of a text that can name a thing, in order."""

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild, ({name: value for name, value in vars(self).items() if name != "nouns"},)

    def is_adjective(self, written: str) -> bool:
        """Whether the dictionary has a word as an adjective alone."""
        return written[: self.word_length] not in self.noun_words

    def _nouns(self, text: str) -> tuple[str, ...]:
        found = []
        for whole in WORDS.findall(text.lower()):
            for each in (whole,) if self._is_name(whole) else re.split("[-']", whole):
                if self._is_name(each):
                    found.append(each)
        return tuple(dict.fromkeys(found))

    def _is_name(self, written: str) -> bool:
        if written in NOT_NAMES or len(written) < 2:
            return False
        if written.isalpha():
            return written[: self.word_length] in self._names
        # A digit or a hyphen takes the room of two letters.
        return any(written[:length] in self._names for length in range(self.word_length, self.word_length - 3, -1))


def _rebuild(fields: dict[str, object]) -> Grammar:
    grammar = Grammar.__new__(Grammar)
    vars(grammar).update(fields, nouns=lru_cache(maxsize=1 << 14)(grammar._nouns))
    return grammar


def decode(story: bytes, address: int, words: int) -> str:
    """The text of so many 16-bit words (Z-Machine Standards Document, section 3), with its abbreviations."""
    return _spell(story, _codes(story, address, words), True)


def abbreviations_loop(story: bytes) -> bool:
    """Whether an abbreviation leads back to itself, so that its text has no end."""
    count = 96 if story[0] >= 3 and word(story, 24) else 0
    try:
        TopologicalSorter({number: _used(_abbreviation(story, number)) for number in range(count)}).prepare()
    except CycleError:
        return True
    return False


def _abbreviation(story: bytes, number: int) -> list[int]:
    return _codes(story, 2 * word(story, word(story, 24) + 2 * number), 64)


def _used(codes: list[int]) -> Iterator[int]:
    """The numbers of the abbreviations in a text."""
    rest, shifted = iter(codes), False
    for code in rest:
        if shifted and code == 6:  # The next two are the halves of a character.
            list(islice(rest, 2))
        elif 1 <= code <= 3:
            yield from (32 * (code - 1) + index for index in islice(rest, 1))
        shifted = code == 5


def _codes(story: bytes, address: int, words: int) -> list[int]:
    codes: list[int] = []
    for place in range(address, address + 2 * words, 2):
        packed = word(story, place)
        codes += (packed >> 10 & 31, packed >> 5 & 31, packed & 31)
        if packed & 0x8000:
            break
    return codes


def _spell(story: bytes, codes: list[int], expand: bool) -> str:
    table = word(story, 52) if story[0] >= 5 else 0
    alphabet = story[table : table + 78].decode("latin-1").ljust(78) if table else ALPHABET
    text, row, rest = "", 0, iter(codes)
    for code in rest:
        if code == 6 and row == 2:
            text += chr(next(rest, 0) << 5 | next(rest, 0))
        elif code >= 6 or code == 0:
            text += alphabet[26 * row + code - 6] if code else " "
        elif code <= 3 and expand:
            text += _spell(story, _abbreviation(story, 32 * (code - 1) + next(rest, 0)), False)
        row = code - 3 if code in (4, 5) else 0
    return text


def _dictionary(story: bytes) -> Iterator[tuple[str, int]]:
    """Each word, and the byte that gives its parts of speech."""
    header = word(story, 8) + 1 + story[word(story, 8)]
    size, words = word(story, header) >> 8, 2 if story[0] <= 3 else 3
    end = min(header + 3 + size * word(story, header + 1), len(story) - 2 * words, 0x10000)
    for address in range(header + 3, end, max(size, 1)):
        yield decode(story, address, words), story[address + 2 * words]
