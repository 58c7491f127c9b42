"""A right reference that shares nothing with the kit's: tabs, helpers, a closed set, no heapq."""

import re

SEARCH = '''\
import functools

# BEGIN SOLUTION(III, IV, V, VI)
class Agenda:
	"""Holds one copy of each state."""

	def __init__(self):
		self.copies = {}

	def offer(self, node):
		if node in self.copies and self.copies[node].dist_from_start <= node.dist_from_start:
			return False
		self.copies[node] = node
		return True

	def take(self):
		return self.copies.pop(min(self.copies.values()))
# END SOLUTION


def documented(function):
	return functools.wraps(function)(lambda *arguments: function(*arguments))


@documented
def breadth_first_search(root):
	# BEGIN SOLUTION(II): Go a layer at a time.
	trails, layer = {root: [root]}, [root]
	while layer and not root.is_goal():
		layer, older = [], layer
		for node in older:
			for child in node.get_neighbors():
				if child not in trails:
					trails[child] = trails[node] + [child]
					layer.append(child)
					if child.is_goal():
						return trails[child]
	return [root] if layer else []
	# END SOLUTION


def best_first_search(root):
	# BEGIN SOLUTION(III, IV, V, VI): Take the least state each time.
	agenda, closed, trails = Agenda(), set(), {root: [root]}
	agenda.offer(root)
	while agenda.copies:
		closed.add(node := agenda.take())
		if node.is_goal():
			return trails[node]
		for child in node.get_neighbors():
			if child not in closed and agenda.offer(child):
				trails[child] = trails[node] + [child]
	return []
	# END SOLUTION
'''
_ORDER = """\
    def __lt__(self, other):
        # BEGIN SOLUTION(III, II, IV, V, VI): Lower f first; on a tie, lower tiebreak_idx.
        return self._rank() < other._rank()
        # END SOLUTION

    # BEGIN SOLUTION(III, II, IV, V, VI)
    def _rank(self):
        return self.h + self.dist_from_start, self.tiebreak_idx
    # END SOLUTION

"""


def restyle(course):
    """In state.py, every class inherits one __lt__."""
    (course / "solution/search.py").write_text(SEARCH)
    state = course / "solution/state.py"
    order = r"(    @abstractmethod\n)?    def __lt__.*\n(.+\n)+\n"
    text = re.sub(order, lambda found: _ORDER if found[1] else "", state.read_text())
    state.write_text(text)
