"""Reading a graph that a person has typed, or has pasted from the handout or from a report."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from autograder.errors import KitError
from autograder.problems.graph import Graph

Edges = dict[str, dict[str, float]]

MOST_NODES, LONGEST_NAME, LARGEST_NUMBER = 1000, 40, 10**9
_EXAMPLE = "S -1-> A -1-> G, S -4-> G, h(A) = 1"
_SHOWN_AROUND = 36  # Characters on each side of the place of an error.

# Word processors and web pages change dashes, arrows and quotes. Each stays one character, so
# that an error can point at its place.
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\u2500", "-")
    | dict.fromkeys("\u27f6\u21d2\u2794\u279c", "→")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\t\u200b\u200e\u200f\u2060\ufeff", " ")
    | {"\u27f5": "←", "\u27f7": "↔", "\u3001": ","}
)
_NUMBER = r"(?:\d+/\d+|\d*\.?\d+(?:e[-+]?\d{1,2})?)(?!\w)"
_NAME = r"""(?:'\w+'|"\w+"|\w+'*)"""
_SEPARATORS = r"""(?:[\s,;{}`|\\]|\.(?!\d)|"(?!\w+")|(?:\#|//).*)+"""
_TAIL, _HEAD = r"(?P<tail><|←|↔)?", r"(?P<head>>|→)?"
_ARROWS = (
    rf" *{_TAIL}-* *[(\[] *(?P<cost>-?{_NUMBER}) *[)\]] *(?:-+|(?=[>→])){_HEAD}",  # -(2)->
    rf" *{_TAIL}(?P<shaft>-+|=+|(?<=←))(?P<cost>{_NUMBER})(?P<rest>-+|=+|(?=[>→])){_HEAD}",  # -2->
)
_SPACED_ARROW = rf" *{_TAIL}-+ *(?P<cost>{_NUMBER}) *-+{_HEAD}"  # - 2 ->
_BARE_ARROW = rf" *{_TAIL}(?:-+|=+(?=>)|(?<=[←↔])|(?=→)){_HEAD}"
_IS = r" *(?:[=:]|is\b|are\b)? *"
_NO_ARROW = r"(?! *(?:[-<→←↔]|=+\d*=*>))"


class TypedGraph(Graph):
    """A graph of a student's own. Every node is a key of `edges`, in the order of first mention."""

    def __init__(
        self, edges: Edges, start: str, goals: Sequence[str], h: Mapping[str, float]
    ) -> None:
        super().__init__([], start, goals, h)
        self.edges = edges
        for origin, targets in edges.items():
            self.routes += [f"{origin} -{cost}-> {target}" for target, cost in targets.items()]
        self.routes = self.routes or [start]

    def without_heuristic(self) -> "TypedGraph":
        return TypedGraph(self.edges, self.start, self.goals, {})


def read_graph(text: str, source: str) -> TypedGraph:
    """Raises a KitError that names `source` and shows the place. docs/main.md has the forms."""
    return _Reader(text, source).read()


@dataclass
class _Reader:
    """Goes through the text from left to right, one route or setting at a time."""

    text: str
    source: str
    at: int = 0
    edges: Edges = field(default_factory=dict)
    h: dict[str, float] = field(default_factory=dict)
    start: str | None = None
    goals: list[str] = field(default_factory=list)
    last_node: str = ""
    # Where a start, a goal or an h names each node. The routes may come after these.
    mentions: dict[str, int] = field(default_factory=dict)

    def read(self) -> TypedGraph:
        self.text = "\n".join(unicodedata.normalize("NFKC", self.text).splitlines())
        self.text = self.text.translate(_PLAIN).replace("\\n", "\n")
        if quoted := re.fullmatch(r"\s*'(?!\w+')(.*)'\s*", self.text, re.DOTALL):
            self.text = quoted[1]  # Windows' cmd does not take single quotes away.
        self._take(_SEPARATORS)
        while self.at < len(self.text):
            if not (self._read_start() or self._read_goals() or self._read_h()):
                self._read_route()
            self._take(_SEPARATORS)
        if not self.edges:
            raise KitError(f'{self.source}: there is no graph in it. Try "{_EXAMPLE}".')
        for name, place in self.mentions.items():
            self._check_mention(name, place)
        start = self.start or next(iter(self._named("s|start") or self.edges))
        goals = self.goals or self._usual_goals(start)
        return TypedGraph(self.edges, start, goals, self.h)

    def _usual_goals(self, start: str) -> list[str]:
        # Small letters count only if no capital does: a graph may have both a "g" and a "G".
        named = self._named(r"(?-i:G)\d*") or self._named(r"(g|goal)\d*")
        return [name for name in named if name != start] or [self.last_node]

    def _named(self, pattern: str) -> list[str]:
        return sorted(name for name in self.edges if re.fullmatch(pattern, name, re.IGNORECASE))

    def _check_mention(self, name: str, place: int) -> None:
        if name in self.edges:
            return
        similar = self._named(re.escape(name))
        # A test's graph may have no edge at S or G, and students paste those graphs.
        if name in ("S", "G") and name in (self.start, *self.goals) and not similar:
            self.edges[name] = {}
            return
        hint = f" Did you mean {similar[0]}?" if similar else ""
        raise self._error(f"the graph has no node {name}.{hint}", place)

    def _read_start(self) -> bool:
        if not self._take(rf"(?:start|from)(?: (?:node|state|at)\b)?\b{_NO_ARROW}{_IS}(?=\S)"):
            return False
        place, name = self.at, self._mention("the name of the start")
        if self.start not in (None, name):
            raise self._error(f"the start is already {self.start}. There can be only one.", place)
        self.start = name
        return True

    def _read_goals(self) -> bool:
        keyword = r"(?:goals?|target|end|to)(?: (?:node|state)s?\b)?\b"
        if not self._take(rf"{keyword}{_NO_ARROW}{_IS}(?=\S)[\[{{(]?"):
            return False
        # A further name is a goal only if it does not begin a route or a setting.
        another = (
            rf"(?:,? +(?:or|and) +| *, *| )(?!(?:start|from|goals?|heuristics?|elsewhere)\b)"
            rf"(?={_NAME}(?!\w){_NO_ARROW}(?! *[=:(\[]))"
        )
        while True:
            if (name := self._mention("the name of a goal")) not in self.goals:
                self.goals.append(name)
            if not self._take(another):
                self._take(r"[\])]")
                return True

    def _read_h(self) -> bool:
        """One value, or words that only introduce the values or say that the others are 0."""
        zero = r"(?:and +)?(?:h *= *)?0 (?:else|every)where|elsewhere,? h *= *0(?![.\d])"
        heading = rf"(?:h|heuristics?){_NO_ARROW} *[=:](?! *{_NUMBER}(?! *[=:]))"  # Not "H = 2".
        if self._take(zero) or self._take(heading):
            return True
        if self._take(r"h *[(\[] *(?!h *[=:])"):
            name = self._mention("the name of a node")
            self._expect(r" *[)\]] *[=:] *", f"an h is written like this: h({name}) = 2.")
        elif self._sees(rf"{_NAME} *(?:=(?!=*\d*=*>)|: *[-.\d])"):
            name = self._mention("the name of a node")
            self._take(r" *[=:] *")
        else:
            return False
        self._read_h_of(name)
        return True

    def _read_h_of(self, name: str) -> None:
        place = self.at
        value = self._number(self._expect(rf"-?{_NUMBER}", f"expected the h of {name}.")[0], place)
        if self.h.setdefault(name, value) != value:
            raise self._error(f"h({name}) is already {self.h[name]}.", place)

    def _read_route(self) -> None:
        began, origin = self.at, self._node("the name of a node")
        if not (arrow := self._arrow(origin)):
            is_first = not self.text[:began].rpartition("\n")[2].strip(" \"'")
            if not (is_first and self._sees(r"""[ "']*(?:\#.*)?(?:\n|$)""")):
                self._take(" *")
                raise self._error(f"expected an arrow after {origin}, as in {origin} -1-> X.")
        while arrow:
            target = self._node("the name of a node after the arrow")
            cost = arrow.groupdict().get("cost")
            place = arrow.start("cost") if cost else arrow.start()
            if cost is None and (after := self._cost_after()):
                place, cost = after.start("cost"), after["cost"]
            self._add_edges(origin, target, arrow, self._number(cost or "1", place))
            origin, arrow = target, self._arrow(target)
        if not self._sees(rf"{_SEPARATORS}|$") or self._sees(r" +[^\w\s,;.{}\"'`|\\#/]"):
            self._take(" *")
            raise self._error(
                "expected an arrow or a comma. "
                f"Write a cost like X -2-> {origin}, and an h like h({origin}) = 2."
            )

    def _arrow(self, origin: str) -> re.Match[str] | None:
        # In "1 -- 2 -- 3", the 2 is a node. In "A -- 2 -- B", it is a cost.
        spaced = () if origin.isdecimal() else (_SPACED_ARROW,)
        if with_cost := next(filter(None, map(self._take, (*_ARROWS, *spaced))), None):
            return with_cost
        # Or "S -x-> G" and "S -1,5-> G" would be read as steps to nodes called x and 1.
        if broken := self._sees(r" +(?=<?-+[\w.])"):
            raise self._error("an arrow is written like ->, -2-> or -0.5->.", broken.end())
        return self._take(_BARE_ARROW)

    def _cost_after(self) -> re.Match[str] | None:
        """As in "S -> A: 2" or "S -> A 2"."""
        number = rf"(?P<cost>-?{_NUMBER})(?![./]?\d)"
        return self._take(rf"(?: *[:=] *| +(?!-)(?:cost *[:=]? *)?){number}{_NO_ARROW}")

    def _add_edges(self, origin: str, target: str, arrow: re.Match[str], cost: float) -> None:
        parts, place = arrow.groupdict(), arrow.end() - len(arrow[0].lstrip())
        if parts.get("shaft") == "--" and parts["rest"] == "-":  # As in S --2-> A.
            raise self._error(f"a cost cannot be negative. For {cost}, write -{cost}->.", place)
        tail, head = parts["tail"], parts["head"]
        is_two_way = tail == "↔" or bool(tail) == bool(head)
        ways = [(origin, target)] if head or is_two_way else []
        if tail or is_two_way:
            ways.append((target, origin))
        for one, other in ways:
            if (known := self.edges[one].setdefault(other, cost)) != cost:
                step = f"the step from {one} to {other} already costs {known}"
                raise self._error(f"{step}. It can have only one cost.", place)

    def _node(self, what: str) -> str:
        place, name = self.at, self._name(what)
        self.edges.setdefault(name, {})
        self.last_node = name
        if len(self.edges) > MOST_NODES:
            raise self._error(f"a graph may have at most {MOST_NODES:,} nodes.", place)
        if self._take(r" *[(\[] *h *[=:] *"):
            self._read_h_of(name)
            self._expect(r" *[)\]]", "expected a closing bracket.")
        return name

    def _mention(self, what: str) -> str:
        self._take(" *")
        place, name = self.at, self._name(what)
        self.mentions.setdefault(name, place)
        return name

    def _name(self, what: str) -> str:
        self._take(" *")
        found = self._expect(_NAME, f"expected {what}. A name has only letters, digits and _.")
        name = found[0][1:-1] if found[0][0] in "'\"" else found[0]
        if len(name) > LONGEST_NAME:
            raise self._error(f"a name may have at most {LONGEST_NAME} characters.", found.start())
        return name

    def _number(self, text: str, place: int) -> float:
        try:
            value = Fraction(text)
        except (ValueError, ZeroDivisionError):
            raise self._error("this is not a number.", place) from None
        if not 0 <= value <= LARGEST_NUMBER:
            raise self._error(f"a cost or an h must be from 0 to {LARGEST_NUMBER:,}.", place)
        return int(value) if value.denominator == 1 else float(value)

    def _sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.IGNORECASE).match(self.text, self.at)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := self._sees(pattern):
            self.at = found.end()
        return found

    def _expect(self, pattern: str, complaint: str) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        raise self._error(complaint)

    def _error(self, complaint: str, place: int | None = None) -> KitError:
        """The complaint, and under it the line with a ^ at the place."""
        place = self.at if place is None else place
        before, after = self.text[:place].rpartition("\n")[2], self.text[place:].partition("\n")[0]
        if len(before) > _SHOWN_AROUND:
            before = f"...{before[-_SHOWN_AROUND:]}"
        if len(after) > _SHOWN_AROUND:
            after = f"{after[:_SHOWN_AROUND]}..."
        shown = "".join(letter if letter.isprintable() else "?" for letter in before + after)
        number = self.text.count("\n", 0, place) + 1
        where = f"{self.source}, line {number}" if "\n" in self.text else self.source
        return KitError(f"{where}: {complaint}\n  {shown}\n  {' ' * len(before)}^")
