"""What "Your code did this" shows for each kind of failure, and that nothing false is said."""

import re
import textwrap

import pytest

from autograder.assignment import load_assignment
from autograder.grading import Grading, find_upload
from autograder.report.gradescope import results_json
from autograder.rubric import read_rubric
from autograder.staff.catalogue import append, body, swap
from tests.support import ROOT

BFS, ASTAR = "search.py breadth_first_search", "search.py best_first_search"
SHOWN = re.compile(r"^ {2,}(\d+)  (.*)", re.MULTILINE)
ASTAR_LOOP = """
frontier = [starting_state]
while frontier:
    current = heapq.heappop(frontier)
    if current.is_goal():
        return backtrack(visited_states, current)
    for near in current.get_neighbors():
        if near not in visited_states:
            heapq.heappush(frontier, near)
        elif visited_states[near][1] <= near.dist_from_start:
            continue
        visited_states[near] = (current, near.dist_from_start)
return []
"""
RECORD = "visited_states = {starting_state: (None, 0)}"


@pytest.fixture
def grade(tmp_path):
    """The reference with these edits, on these tests of one part."""

    def grade(part, ids, *edits):
        assignment = load_assignment(ROOT, part)
        sources = {n: (ROOT / "solution" / n).read_text() for n in assignment.student_files}
        for edit in edits:
            edit(sources)
        for name, text in sources.items():
            (tmp_path / name).write_text(text)
        tests = [test for test in read_rubric(assignment) if test.id in ids.split()]
        report = Grading(assignment, find_upload(assignment, tmp_path), tests).run()
        for result in report.results:
            assert len(SHOWN.findall(lines_in(result).partition("\nAlso:")[0])) <= 12
            for place in result.lines:
                file, number = place.split(":")
                assert sources[file].splitlines()[int(number) - 1].strip() in result.output
        grade.json = results_json(report, assignment.settings)
        return report.results if len(tests) > 1 else report.results[0]

    return grade


def written(function, code):
    return body(function, textwrap.dedent(code).strip())


def lines_in(result):
    return result.output.partition("Your code did this")[2]


def beside(result, code):
    """The comments on each showing of the line that holds this code."""
    text = re.sub(r"\n +# ", "  # ", lines_in(result))
    return [row.partition("  # ")[2] for _, row in SHOWN.findall(text) if code in row]


def test_a_search_shows_what_it_did_with_the_state_that_it_passed_over(grade):
    result = grade("best_first", "III.4", written(ASTAR, RECORD + ASTAR_LOOP))
    assert "With B, after expansion 2:" in result.output
    assert "False" in beside(result, "if near not in")
    assert "5 <= 2 is False" in beside(result, "elif")[0]
    assert grade.json["tests"][0]["extra_data"]["lines"] == list(result.lines) != []


def test_one_mistake_is_not_called_a_second_one(grade):
    results = grade(
        "best_first",
        "III.1 III.4",
        swap(ASTAR, " or neighbor.dist_from", " or 9 + neighbor.dist_from"),
    )
    assert results[1].status == "failed"
    assert "second mistake" not in results[1].output


def test_an_early_return_shows_the_test_that_led_to_it(grade):
    stale = swap(ASTAR, "dist_from_start > visited", "dist_from_start >= visited")
    result = grade("best_first", "III.2", stale)
    assert beside(result, ">= visited") == ["0 >= 0 is True"]
    assert beside(result, "return []") == ["returns []"]


def test_a_wrong_path_shows_the_lines_that_built_it(grade):
    result = grade("bfs", "II.1", swap("search.py backtrack", "path[::-1]", "path[:-1][::-1]"))
    assert "(in backtrack)" in result.output
    assert beside(result, "path[:-1]")[0].endswith(
        "returns [<A g=1 h=0>, <B g=2 h=0>, <G g=3 h=0>]"
    )


def test_a_loop_that_never_ends_shows_its_lines(grade):
    never = swap(BFS, "state = frontier.popleft()", "state = frontier[0]")
    assert beside(grade("bfs", "II.2", never), "frontier[0]")[0].endswith("state = <S g=0 h=0>")


def test_a_crash_shows_its_values_and_gets_no_cause_about_the_algorithm(grade):
    result = grade("best_first", "III.1", swap("search.py", "import heapq\n", ""))
    assert beside(result, "heappop") == ["raises NameError"]
    assert "add `import heapq`" in result.output
    assert result.diagnosis is None


def test_a_crash_shows_where_its_value_was_made(grade):
    search = """
        def extend(partial):
            if problem.is_complete(partial):
                yield partial
            for choice in problem.choices(partial):
                new = partial.append(choice)
                yield from extend(new)
        return extend([])
    """
    result = grade("backtracking", "VIII.1", written("backtracking.py all_solutions", search))
    assert "new = None" in beside(result, "partial.append")[0]
    assert "append changes its object in place, and returns None" in result.output


def test_a_crash_late_in_a_long_run_is_shown(grade):
    late = "for turn in range(2000):\n    half = 1 / (turn - 1999)"
    result = grade("eight_puzzle", "IV.1", written("state.py manhattan", late))
    assert beside(result, "half =") == ["turn is 1999; raises ZeroDivisionError"]


def test_a_method_shows_the_call_on_the_failing_pair(grade):
    lt = written("state.py EightPuzzleState.__lt__", "return self.h < other.h")
    result = grade("eight_puzzle", "IV.5", lt)
    a, b = re.findall(r", h (\d+), created", result.output)
    assert beside(result, "self.h < other.h")[0].startswith(f"{a} < {b} is ")


def test_a_long_get_neighbors_shows_the_block_that_made_the_wrong_state(grade):
    block = """
        if 0 <= row + {0} < 3 and 0 <= col + {1} < 3:
            board = [tiles[:] for tiles in self.state]
            board[row][col] = board[row + {0}][col + {1}]
            board[row + {0}][col + {1}] = {2}
            blank = [row + {0}, col + {1}]
            found.append(EightPuzzleState(board, self.goal, cost, self.use_heuristic, blank))"""
    moves = (1, 0, 0), (0, -1, 9), (-1, 0, 0), (0, 1, 0)
    start = "        (row, col), cost, found = self.zero_loc, self.dist_from_start + 1, []"
    code = start + "".join(block.format(*move) for move in moves) + "\n        return found"
    result = grade("eight_puzzle", "IV.2", written("state.py EightPuzzleState.get_neighbors", code))
    assert "[col + -1] = 9" in lines_in(result).partition("At other times")[0]


def test_a_game_search_shows_the_deepest_call_with_a_wrong_answer(grade):
    swapped = swap("games.py alpha_beta", "move), alpha, beta)", "move), beta, alpha)")
    result = grade("games", "IX.3", swapped)
    assert "The call for /b gave 6, but /b is worth 4:" in result.output
    assert "/b MIN   /b/a = 6   /b/b = 4" in lines_in(result)
    assert beside(result, "if alpha >= beta") == ["inf >= 1 is True"]


def test_a_bound_from_a_right_cut_is_not_called_a_wrong_answer(grade):
    at_the_top = swap(
        "games.py alpha_beta",
        "return search(state, -inf, inf)",
        "return 99, search(state, -inf, inf)[1]",
    )
    assert "The call for / gave 99" in grade("games", "IX.3", at_the_top).output


@pytest.mark.parametrize(
    ("part", "test", "edit", "note"),
    [
        (
            "backtracking",
            "VIII.1",
            swap(
                "backtracking.py all_solutions",
                "                yield from extend()",
                "                extend()",
            ),
            "`yield from` runs it",
        ),
        (
            "games",
            "IX.9",
            swap("games.py score_lines", "crosses**2", "(crosses ^ 2)"),
            "not a power",
        ),
        ("games", "IX.3", swap("games.py alpha_beta", "value, _ =", "value ="), "value is a tuple"),
        (
            "games",
            "IX.3",
            swap("games.py alpha_beta", "utility(state), None", "utility(state)"),
            "given a number alone",
        ),
        (
            "best_first",
            "III.8",
            swap("state.py WordLadderState.__lt__", "self.dist_from_start", "self.g"),
            "its dist_from_start",
        ),
        (
            "bfs",
            "II.1",
            swap("search.py backtrack", "return path[::-1]", "path[::-1]"),
            "without a `return`",
        ),
        ("bfs", "II.1", swap(BFS, "[starting_state]", "starting_state"), "written `[state]`"),
        ("best_first", "III.1", swap(ASTAR, "state = heapq", "_, state = heapq"), "a state alone"),
        ("bfs", "II.1", swap("search.py backtrack", "][0]", "]"), "whole pair is used as a key"),
        (
            "best_first",
            "III.8",
            swap("state.py WordLadderState.__lt__", "self.h", "self.h()"),
            "as if it were a function",
        ),
        (
            "backtracking",
            "VIII.8",
            body("backtracking.py candidates", "return set(range(1, 10)) - board[row]"),
            "a set on both sides",
        ),
    ],
)
def test_a_trap_of_python_gets_one_sentence(grade, part, test, edit, note):
    notes = re.findall(r"Note on line \d+: (.*)", grade(part, test, edit).output)
    assert [note in each for each in notes] == [True]


def test_a_constructor_that_takes_other_arguments_is_blamed_once(grade):
    longer = append(
        "state.py",
        "class WordLadderState(WordLadderState):\n    def __init__(self, a, b, c, d, e): pass",
    )
    own, search = grade("best_first", "III.8 III.9", longer)
    assert own.output.startswith("The constructor of WordLadderState raised TypeError")
    assert search.root == "III.8"
    assert "best_first_search raised" not in search.output


def test_an_h_that_is_set_afterwards_is_not_put_down_to_use_heuristic(grade):
    forced = swap(
        "state.py EightPuzzleState.get_neighbors",
        "return neighbors",
        "for near in neighbors:\n"
        "            near.h = near.compute_heuristic()\n"
        "        return neighbors",
    )
    assert grade("eight_puzzle", "IV.4", forced).diagnosis == "h_while_switched_off"


def test_a_crash_on_a_hit_of_the_cache_is_not_put_down_to_the_goal(grade):
    heuristic = """
        if not self.goal:
            return 0
        if self.goal not in self.mst_cache:
            tree = self.mst_cache[self.goal] = compute_mst_cost(self.goal, manhattan)
        return tree + min(manhattan(self.state, goal) for goal in self.goal)
    """
    result = grade("grid_multi", "VI.5", written("state.py GridState.compute_heuristic", heuristic))
    assert result.diagnosis is None
    assert beside(result, "not in self.mst_cache")[0].endswith("False")


def test_advice_that_would_uncover_another_mistake_comes_with_a_warning(grade):
    late = swap("state.py GridState.get_neighbors", "goal != cell", "goal != self.state")
    high = swap("state.py GridState.compute_heuristic", "return 0", "return 500")
    assert (
        "no goals left, compute_heuristic gives 500"
        in grade("grid_multi", "VI.2", late, high).output
    )
    assert "Take care" not in grade("grid_multi", "VI.2", late).output


def test_a_choice_by_chance_is_not_put_down_to_a_global(grade):
    by_chance = swap(
        "games.py depth_limited",
        "            if maximising and",
        "            if value == best and random.random() < 0.3:\n"
        "                best_move = move\n"
        "            if maximising and",
    )
    results = grade("games", "IX.6 IX.7 IX.8", by_chance, append("games.py", "import random"))
    assert any(result.status == "failed" for result in results)
    assert "state_kept_between_calls" not in [result.diagnosis for result in results]


def test_code_that_acts_otherwise_when_traced_gets_the_report_without_lines(grade):
    for traced in "return 0", "__import__('os')._exit(1)":
        code = f"if '__tracer__' in globals():\n    {traced}\nreturn 1 / 0"
        result = grade("eight_puzzle", "IV.1", written("state.py manhattan", code))
        assert result.output.startswith("manhattan raised ZeroDivisionError")
        assert (result.lines, lines_in(result)) == ((), "")


def test_the_lines_of_a_hidden_case_are_in_its_own_hidden_result_alone(grade):
    edit = swap(ASTAR, "heapq.heappop(frontier)", "frontier.pop(0)")
    hidden = grade("best_first", "III.11", edit)
    assert hidden.hidden and hidden.lines
    assert grade.json["tests"][0]["visibility"] != "visible"
    assert "Your code did this" not in grade.json["output"]
    assert "search.py:" not in grade.json["output"]


def test_two_known_mistakes_in_one_search_are_both_named(grade):
    loop = ASTAR_LOOP.replace(
        "visited_states, current)", "visited_states, current) if frontier else []"
    )
    cause = grade("best_first", "III.4", written(ASTAR, RECORD + loop)).cause
    assert "never gets onto the frontier" in cause
    assert "an empty frontier is treated as failure" in cause


def test_a_dictionary_that_is_kept_between_calls_is_not_taken_for_chance(grade):
    kept = swap(
        BFS, "visited_states: Visited = {", "visited_states = SEEN\n    visited_states |= {"
    )
    results = grade("bfs", "II.4 II.5", kept, append("search.py", "SEEN = {}"))
    assert "state_kept_between_calls" in [result.diagnosis for result in results]


def test_a_path_where_there_is_none_is_not_put_down_to_the_order(grade):
    newest_first = swap(BFS, "frontier.popleft()", "frontier.pop()")
    unchecked = swap(BFS, "return []", "return backtrack(visited_states, state)")
    _, no_route = grade("bfs", "II.2 II.4", newest_first, unchecked)
    assert (no_route.diagnosis, no_route.root) == ("path_when_there_is_none", None)


def test_an_illegal_path_is_not_put_down_to_a_wrong_step(grade):
    no_goal = swap("search.py backtrack", "path[::-1]", "path[:0:-1]")
    oldest_first = swap(ASTAR, "heapq.heappop(frontier)", "frontier.pop(0)")
    result = grade("best_first", "III.11", no_goal, oldest_first)
    assert "illegal path" in result.output.partition("\n")[0]
    assert result.diagnosis == "path_lacks_goal"


def test_records_that_spoil_both_steps_and_path_are_not_two_mistakes(grade):
    search = """
        parents, frontier = {}, deque([starting_state])
        while frontier:
            state = frontier.popleft()
            if state.is_goal():
                path = [state]
                while path[0] in parents and len(path) < 50:
                    path.insert(0, parents[path[0]])
                return path
            for near in state.get_neighbors():
                if near not in parents:
                    parents[near] = state
                    frontier.append(near)
        return []
    """
    _, repeats = grade("bfs", "II.1 II.3", written(BFS, search))
    assert "This failure stays when your path is right." in repeats.output


def test_a_key_error_is_not_put_down_to_a_start_that_is_stored(grade):
    unguarded = swap(ASTAR, "visited_states.get(neighbor)", "visited_states[neighbor]")
    assert "or a new neighbour" in grade("best_first", "III.1", unguarded).cause


def test_an_unwritten_helper_does_not_make_one_mistake_two(grade):
    search = """
        waiting, done = [(0, [start])], set()
        while waiting:
            _, path = heapq.heappop(waiting)
            if is_goal(path[-1]):
                return path
            if path[-1] not in done:
                done.add(path[-1])
                for near, cost in edges(path[-1]):
                    heapq.heappush(waiting, (cost, [*path, near]))
        return []
    """
    todo = written("explore.py path_to", 'raise NotImplementedError("TODO(VII): path_to")')
    edit = written("explore.py uniform_cost_search", search)
    assert grade("explore", "VII.1 VII.6 VII.7", todo, edit)[2].same_as == "VII.6"


def test_a_failure_is_not_said_to_follow_from_each_mistake_of_a_method(grade):
    moves = "state.py EightPuzzleState.get_neighbors"
    free = swap(moves, "self.dist_from_start + 1", "self.dist_from_start")
    order = swap(moves, "(row + 1, col), (row, col - 1)", "(row, col - 1), (row + 1, col)")
    results = grade("eight_puzzle", "IV.2 IV.3 IV.6", free, order)
    assert results[2].output.endswith("so fix IV.2 and IV.3 first.")


def test_a_wrong_hash_is_not_put_down_to_eq_alone(grade):
    with_cost = written("state.py GridState.__hash__", "return hash(self.dist_from_start)")
    assert "__eq__ (with its __hash__)" in grade("grid_multi", "VI.4 VI.9", with_cost)[1].output


def test_recorded_candidates_are_not_given_for_another_board(grade):
    no_box = swap("backtracking.py candidates", ", in_box)", ")")
    stale = swap("backtracking.py Sudoku.choices", "self.filled(partial)", "self.givens")
    _, choices = grade("backtracking", "VIII.8 VIII.9", no_box, stale)
    assert choices.status == "failed"
    assert choices.diagnosis != "empty_stub"
    assert "gave no choices" not in choices.output


def test_a_test_shows_the_value_that_decided_it(grade):
    code = "if len(a) > 0 and not all(a + b):\n    return -1\nreturn 0"
    result = grade("eight_puzzle", "IV.1", written("state.py manhattan", code))
    assert "2 > 0 is True, all(a + b) is False, so True" in beside(result, "if len(a)")[0]


def test_a_recursion_raises_after_the_calls_below_it_have_returned(grade):
    recursive = """
        parent = visited_states[goal_state][0]
        if parent is None:
            return [goal_state]
        return backtrack(visited_states, parent).append(goal_state)
    """
    result = grade("bfs", "II.1", written("search.py backtrack", recursive))
    assert beside(result, ".append(goal_state)") == ["returns None; then raises AttributeError"]


def test_a_crash_shows_the_helper_that_let_it_happen(grade):
    code = "if is_empty(a):\n    return 0\nreturn a[2]"
    helper = append("state.py", "def is_empty(cell):\n    return len(cell) < 2")
    result = grade("eight_puzzle", "IV.1", written("state.py manhattan", code), helper)
    assert beside(result, "len(cell) < 2")


def test_a_long_recursion_shows_where_its_answer_was_made(grade):
    search = """
        def dive(path, bound):
            node = path[-1]
            if is_goal(node):
                return path, bound
            f = len(path) - 1 + heuristic(node)
            if f > bound:
                return None, f
            lowest = math.inf
            for near in neighbors(node):
                found, over = dive([*path, near], bound)
                if found:
                    return found, over
                lowest = min(lowest, over)
            return None, lowest
        bound = heuristic(start)
        while bound < math.inf:
            answer, bound = dive([start], bound)
            if answer:
                return answer
        return []
    """
    result = grade("explore", "VII.14", written("explore.py ida_star", search))
    assert beside(result, "if is_goal(node)")[0].endswith("True")


def test_a_generator_that_is_returned_shows_its_lines(grade):
    search = """
        partial = []
        def extend():
            if problem.is_complete(partial):
                yield partial
                return
            for choice in problem.choices(partial):
                partial.append(choice)
                if problem.is_viable(partial):
                    yield from extend()
                partial.pop()
        return extend()
    """
    result = grade("backtracking", "VIII.3", written("backtracking.py all_solutions", search))
    assert beside(result, "yield partial")


def test_a_game_search_shows_the_call_that_began_it(grade):
    search = """
        def best(state, sign):
            if game.is_over(state):
                return game.utility(state), None
            pairs = []
            for move in game.moves(state):
                pairs.append((best(game.result(state, move), -sign)[0], move))
            return max(pairs, key=lambda pair: sign * pair[0])
        return best(state, 1)
    """
    result = grade("games", "IX.1", written("games.py minimax", search))
    assert beside(result, "return best(state, 1)")
