"""Teaches an associative memory from a user's text files, or from a CSV of pairs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePath
from tarfile import TarFile, TarInfo

from cogagent.errors import InputError
from cogagent.files.archives import each_file
from cogagent.files.table_file import Row, read_table
from cogagent.files.text_file import decode, plain_name, plain_suffix, read_text
from cogagent.memory.associative import DEFAULT, AssociativeMemory
from cogagent.memory.words import fold, name_cues, paragraphs, sentences

TEXT_SUFFIXES = (".txt", ".md", ".markdown", ".rst")
TABLE_SUFFIXES = (".csv", ".tsv")
ARCHIVE_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
MAX_TEXT_BYTES = 500_000_000
_CHUNK = 5000

Snapshot = tuple[Sequence[str], Sequence[str], int]
"""Items, features, and how many times they were seen together."""


def learn_text(
    memory: AssociativeMemory,
    paths: Iterable[Path],
    relation: str = DEFAULT,
    items: Sequence[str] | None = None,
    titles: bool = False,
) -> int:
    """Observe each sentence of some text files, folders or tar archives. Returns the number of snapshots.

    All of a sentence's words prime each other. With ``items``, only the sentences that mention one of them or its
    plural are read, and their other words are features. With ``titles``, the cues of the file's name are features too.
    """
    forms = {fold(item) + ending: item for ending in ("es", "s", "") for item in items or ()}
    if phrases := [item for item in items or () if list(sentences(fold(item), frozenset(forms))) != [[fold(item)]]]:
        raise InputError(f"an item must be one word, and '{phrases[0]}' is not")

    def snapshots() -> Iterator[Snapshot]:
        keep, mentions = frozenset(forms), [fold(item) for item in items or ()]
        for name, text in (document for path in paths for document in _documents(Path(path))):
            title = name_cues("_".join(fold(plain_name(name).stem).split())) if titles else ()
            for paragraph in paragraphs(text, plain_suffix(name) in (".md", ".markdown")):
                if not items:
                    yield from ((words, title, 1) for words in sentences(paragraph))
                elif any(mention in paragraph for mention in mentions):
                    for words in sentences(paragraph, keep):
                        if named := [forms[word] for word in words if word in forms]:
                            yield named, [*title, *(word for word in words if word not in forms)], 1

    return _observe(memory, snapshots(), relation)


def learn_pairs(
    memory: AssociativeMemory,
    path: Path,
    relation: str = DEFAULT,
    columns: Sequence[str] = ("cue", "item"),
    keep_case: bool = False,
) -> int:
    """Observe each row of a CSV file: the cue is a feature of the item. Returns the number of rows.

    ``columns`` names the cue's column, the item's, and that of the counts. The default for the last is "count", which
    need not be there. Cells are put in lower case, like the words of a text, unless ``keep_case`` is set.
    """
    if len(columns) not in (2, 3):
        raise InputError("name two or three columns: the cue's, the item's and, if there is one, the count's")
    cue, item, count = (*(name.strip().lower() for name in columns), "count")[:3]

    by_error = memory.rule(relation).rule == "error"
    spell = str if keep_case else fold

    def snapshot(row: Row) -> Snapshot:
        for column in (cue, item):
            if not row.cells[column]:
                raise row.error(f"{column} is empty")
        times = row.number(count) if count in row.cells else 1
        if times != int(times) or not 0 <= times < 2**32:
            raise row.error(f"{count} is '{row.cells[count]}', which is not a whole number from 0 to 4,294,967,295")
        if times > 1 and by_error:
            raise row.error(
                f"{count} is {times:g}, but the error rule learns one row at a time: repeat the row instead"
            )
        return (spell(row.cells[item]),), (spell(row.cells[cue]),), int(times)

    return _observe(memory, map(snapshot, read_table(Path(path), [cue, item, count][: len(columns)])), relation)


def _observe(memory: AssociativeMemory, snapshots: Iterator[Snapshot], relation: str) -> int:
    total = 0
    while chunk := list(islice(snapshots, _CHUNK)):
        items, features, times = zip(*chunk, strict=True)
        memory.observe_batch(items, features, relation, times)
        total += len(chunk)
    return total


def _documents(path: Path) -> Iterator[tuple[PurePath, str]]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and _is_text(file.relative_to(path), plain_suffix(file)):
                yield file, read_text(file, MAX_TEXT_BYTES)
    elif path.is_file() and path.name.lower().endswith(ARCHIVE_SUFFIXES):
        yield from _archived(path)
    elif plain_suffix(path) in TABLE_SUFFIXES:
        raise InputError(f"{path}: a table is pairs, not text; `cogagent memory learn` makes a memory file of it")
    else:
        yield path, read_text(path, MAX_TEXT_BYTES)


def _archived(path: Path) -> Iterator[tuple[PurePath, str]]:
    def document(archive: TarFile, member: TarInfo) -> tuple[PurePath, str] | None:
        name = PurePath(member.name)
        if not _is_text(name, name.suffix.lower()) or not (file := archive.extractfile(member)):
            return None
        if member.size > MAX_TEXT_BYTES:
            raise InputError(f"{path}/{name}: larger than the limit of {MAX_TEXT_BYTES / 1e6:g} MB")
        return name, decode(file.read(), path / name)

    return filter(None, each_file(path, document))


def _is_text(path: PurePath, suffix: str) -> bool:
    return suffix in TEXT_SUFFIXES and not any(part.startswith(".") for part in path.parts)
