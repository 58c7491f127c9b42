/* The view of a search that expands states: a stage, three lists and a chart. */

const ROWS_AT_A_TIME = 50;
const STAGES = { ladder: LadderStage, puzzle: PuzzleStage, own: TextStage }; // By the kind of problem.

function stageFor(problem) {
  if (problem.kind !== "graph") return STAGES[problem.kind] ?? MazeStage;
  return GraphStage.nodesOf(problem).length <= GraphStage.MOST_NODES ? GraphStage : LadderStage;
}

class FrontierView {
  constructor(run) {
    this.run = run;
    this.search = new SearchHistory(run);
    this.length = this.search.length;
    this.stage = new (stageFor(run.problem))(run, byId("stage"));
    this.measures = run.order === "f" ? ["g", "h", "f"] : [run.order].filter(Boolean);
    const path = run.path ?? [];
    const figures = path.slice(0, MOST_FIGURES).map((position) => this.stage.figure(position));
    if (path.length > MOST_FIGURES) figures.push(`and ${count(path.length - MOST_FIGURES)} more`);
    byId("path").append(...figures.map((figure) => element("li", "", figure)));
    byId("lists").hidden = false;
  }

  rename(text) {
    return this.stage.rename(text);
  }

  get outcome() {
    const moves = (this.run.path?.length ?? 0) - 1;
    return this.run.outcome ?? (moves < 0 ? "No path" : `${count(moves)} ${moves === 1 ? "move" : "moves"}`);
  }

  show(step) {
    const { search, run } = this;
    const isResult = step > this.length;
    const at = Math.min(step, this.length);
    const current = isResult ? undefined : search.expanded[at];
    const [frontier, visited] = [search.frontierAt(at), search.visitedAt(at)];
    const neighbors = isResult ? [] : search.neighborsAt(at);
    const route = isResult ? [] : search.routeAt(at);
    this.stage.draw({ current, route, neighbors, frontier, visited, path: isResult ? run.path ?? [] : null });
    byId("result").hidden = !(isResult && run.path?.length);

    const stepOf = (seen) => count(seen.step);
    this.fillTable("neighbors", neighbors, "", (seen) => seen.news);
    this.fillTable("frontier", frontier, "from step", stepOf);
    this.fillTable("visited", visited.reverse(), "at step", stepOf);
    if (!current) return {};
    const figures = this.measures.map((name) => [name, name === "f" ? "f = g + h" : name, amount(current[name])]);
    return { doing: "Expanding", name: this.nameOf(current), figures, remark: this.remarkOn(current, step) };
  }

  /** The step that generated the state which was passed over. The fault often lies there. */
  whereReached(wrong) {
    if (!wrong?.passed_over) return undefined;
    const waiting = this.search.frontierAt(wrong.number - 1).find((seen) => this.run.identities[seen.state] === wrong.passed_over);
    return waiting && [waiting.step, this.nameOf(waiting)];
  }

  nameOf(seen) {
    return this.rename(this.run.identities[seen.state]);
  }

  remarkOn(current, step) {
    const { search, run } = this;
    if (run.endsMidway && step === this.length) return "The run ended in the middle of this expansion.";
    const first = search.firstExpanded[current.state];
    if (!(first < step)) return current.isRouteUnsure ? "The calls do not show the whole route that led here." : "";
    const isFine = run.isJudged && step < (run.wrong?.number ?? Infinity);
    const why = !isFine ? "" : current.g < search.expanded[first].g ? " This route is cheaper." : current.isStale ? " This stale copy is harmless." : "";
    return `This state was first expanded at step ${count(first)}.${why}`;
  }

  /** A list may hold 100,000 states, so rows are made only as the reader scrolls down to them. */
  fillTable(id, sightings, lastHeading, lastCell) {
    const row = (tag, cells) => element("tr", "", ...cells.map((text) => element(tag, "", text)));
    const cells = (seen) => [this.nameOf(seen), ...this.measures.map((name) => amount(seen[name])), lastCell(seen)];
    const [list, table] = [".list", "table"].map((part) => byId(id).querySelector(part));
    const addRows = () => {
      const shown = table.children.length - 1;
      table.append(...sightings.slice(shown, shown + ROWS_AT_A_TIME).map((seen) => row("td", cells(seen))));
    };
    byId(id).querySelector("b").textContent = count(sightings.length);
    table.replaceChildren(row("th", ["state", ...this.measures, lastHeading]));
    addRows();
    list.scrollTop = 0;
    list.onscroll = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && addRows();
  }

  /** What the search goes by, at each step. */
  drawChart() {
    const { order, wrong } = this.run;
    const points = this.search.expanded.slice(1).filter((seen) => Number.isFinite(seen[order]));
    byId("graph-of-steps").hidden = points.length < 2;
    const low = points.reduce((least, seen) => Math.min(least, seen[order]), Infinity);
    const high = points.reduce((most, seen) => Math.max(most, seen[order]), -Infinity);
    const range = low === high ? `always ${amount(low)}` : `between ${amount(low)} and ${amount(high)}`;
    byId("chart-label").textContent = `${order} of the state expanded at each step: ${range}`;

    const { clientWidth: width, clientHeight: height } = byId("chart");
    const context = sharpContext(byId("chart"), width, height);
    const barWidth = width / (this.length + 1);
    // Whole pixels, and the wrong step last, so that one among thousands still shows.
    for (const [color, bars] of [["visited", points], ["bad", points.filter((seen) => seen.step === wrong?.number)]]) {
      context.fillStyle = themeColor(color);
      for (const seen of bars) {
        const barHeight = 8 + ((height - 8) * (seen[order] - low)) / (high - low || 1);
        const left = Math.floor((seen.step - 0.5) * barWidth);
        context.fillRect(left, height - barHeight, Math.ceil(barWidth) + 1, barHeight);
      }
    }
  }
}
