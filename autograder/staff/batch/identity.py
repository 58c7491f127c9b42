"""Knowing the students of an earlier run again, when an id has changed or the form is another."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from autograder.staff.batch.records import StudentDetails
from autograder.staff.batch.roster import Directory, Seat, directory_of, ids_of, is_same_name


def recognise(earlier: Mapping[str, StudentDetails], seats: list[Seat]) -> dict[str, Seat]:
    """The seat of each earlier student who has one, by their earlier key.

    Any id that they share will do. A name counts only if it fits one person on each side, and no
    SID or Canvas ID speaks against it.
    """
    now, then = directory_of(seats), Directory(earlier.items())
    found = _by_ids(earlier, seats, now)
    ways: tuple[Callable[[Directory[Any], StudentDetails], set[Any]], ...] = (
        Directory.candidates,  # It also knows a login, and a folder that is named after an id.
        lambda directory, student: directory.called(student.name),
    )
    for way in ways:
        free = set(seats).difference(found.values())
        pairs = {(key, seat) for key in earlier.keys() - found for seat in way(now, earlier[key])}
        pairs |= {(key, seat) for seat in free for key in way(then, seat.all_ids)}
        pairs = {
            (key, seat)
            for key, seat in pairs
            if key not in found and seat in free and not _conflict(earlier[key], seat.all_ids)
        }
        uses = Counter(side for pair in pairs for side in pair)
        found |= {key: seat for key, seat in pairs if uses[key] == uses[seat] == 1}
    return found


def could_be(earlier: StudentDetails, present: StudentDetails) -> bool:
    """Is there nothing to tell these two apart by?"""
    if is_same_name(earlier.name, present.name):
        return not _conflict(earlier, present)
    # Two folders are told apart by their names, and other students by an id that both have.
    old, new = ids_of(earlier), ids_of(present)
    return bool(old or new) and old.keys().isdisjoint(new)


def _by_ids(
    earlier: Mapping[str, StudentDetails], seats: list[Seat], now: Directory[Seat]
) -> dict[str, Seat]:
    by_key = {seat.key: seat for seat in seats}

    def evidence(key: str, seat: Seat) -> tuple[int, bool]:
        return len(_shared(earlier[key], seat)), key == seat.key

    found = {}
    for key, student in earlier.items():
        options = now.sharing_an_id(student) | ({by_key[key]} if key in by_key else set())
        ranked = sorted(options, key=lambda seat: evidence(key, seat), reverse=True)
        if ranked and not (ranked[1:] and evidence(key, ranked[0]) == evidence(key, ranked[1])):
            found[key] = ranked[0]
    # Two students may have been given the same SID. It then takes more than that.
    claims = Counter(found.values())
    return {
        key: seat
        for key, seat in found.items()
        if claims[seat] == 1 or key == seat.key or _shared(earlier[key], seat) != {"sid"}
    }


def _shared(earlier: StudentDetails, seat: Seat) -> set[str]:
    """All that speaks for these being one person."""
    shared = {kind for kind, _ in ids_of(earlier).items() & ids_of(seat.all_ids).items()}
    if is_same_name(earlier.name, seat.student.name):
        shared.add("name")
    return shared


def _conflict(one: StudentDetails, other: StudentDetails) -> bool:
    """Two SIDs or Canvas IDs are two people. An email may change."""
    first, second = ids_of(one), ids_of(other)
    return any(first[kind] != second[kind] for kind in first.keys() & second.keys() - {"email"})
