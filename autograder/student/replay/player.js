/* The controls and panels. The step after the last expansion shows the result. */

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const search = new SearchHistory(run);
const Stage = { ladder: LadderStage, puzzle: PuzzleStage, own: TextStage }[run.problem.kind] ?? MazeStage;
const stage = new Stage(run, byId("stage"));
const strays = new Set(run.straySteps);
const lastStep = search.length + 1;
const ROWS = 7;

let step = 0;
let playing = null; // The pending animation frame.

const count = (number) => number.toLocaleString("en");
const amount = (value) => (Number.isFinite(value) ? String(Number(value.toFixed(3))) : "?");
const nameOf = (seen) => stage.name(run.identities[seen.state]);

function fillTable(id, total, sightings, lastHeading, lastCell) {
  const row = (tag, cells) => element("tr", "", ...cells.map((text) => element(tag, "", text)));
  const cells = (seen) => [nameOf(seen), ...[seen.g, seen.h, seen.f].map(amount), lastCell(seen)];
  byId(id).querySelector("b").textContent = count(total);
  byId(id).querySelector("table").replaceChildren(
    row("th", ["state", "g", "h", "f", lastHeading]),
    ...sightings.map((seen) => row("td", cells(seen))),
  );
}

function remarkOn(current) {
  if (!current || step === 0) return "";
  const remarks = [];
  if (run.endsMidway && step === search.length) remarks.push("This get_neighbors never returned.");
  if (strays.has(step)) remarks.push("A correct search never needs to expand this state.");
  const first = search.firstExpanded[current.state];
  if (first < step) remarks.push(`It was already expanded at step ${count(first)}.`);
  return remarks.join(" ");
}

function show(wanted) {
  step = Math.max(0, Math.min(lastStep, wanted));
  const isResult = step === lastStep;
  const at = Math.min(step, search.length);
  const current = isResult ? undefined : search.expanded[at];
  const [frontier, visited] = [search.frontierAt(at), search.visitedAt(at)];
  const neighbors = isResult ? [] : search.neighborsAt(at);
  const route = isResult ? [] : search.routeAt(at);
  stage.draw({ current, route, neighbors, frontier, visited, path: isResult ? run.path : null });

  byId("scrub").value = step;
  byId("where").textContent = isResult ? "Result" : `Step ${count(step)} of ${count(search.length)}`;
  byId("doing").textContent = isResult ? "Result" : step ? "Expanding" : "Start";
  const outcome = run.path.length ? `${count(run.path.length - 1)} moves` : "No path";
  byId("current").textContent = current ? nameOf(current) : isResult ? outcome : "";
  for (const id of ["g", "h", "f"]) byId(id).textContent = current ? amount(current[id]) : "-";
  byId("remark").textContent = remarkOn(current);
  byId("result").hidden = !(isResult && run.path.length);

  const stepOf = (seen) => count(seen.step);
  fillTable("neighbors", neighbors.length, neighbors.slice(0, 50), "", (seen) => seen.news);
  fillTable("frontier", frontier.length, frontier.slice(0, ROWS), "from step", stepOf);
  fillTable("visited", visited.length, visited.slice(-ROWS).reverse(), "at step", stepOf);
}

/** f at each step (for BFS, g): in a correct search it never falls. */
function drawChart() {
  const measure = search.isQueue ? "g" : "f";
  const points = search.expanded.slice(1).filter((seen) => Number.isFinite(seen[measure]));
  const low = points.reduce((least, seen) => Math.min(least, seen[measure]), Infinity);
  const high = points.reduce((most, seen) => Math.max(most, seen[measure]), -Infinity);
  const range = points.length ? `: between ${amount(low)} and ${amount(high)}` : "";
  byId("chart-label").textContent = `${measure} of the state expanded at each step${range}`;

  const { clientWidth: width, clientHeight: height } = byId("chart");
  const context = sharpContext(byId("chart"), width, height);
  const barWidth = width / lastStep;
  // Whole pixels, and stray steps last, so that one among thousands still shows.
  for (const [color, isStray] of [["visited", false], ["bad", true]]) {
    context.fillStyle = themeColor(color);
    for (const seen of points.filter((point) => strays.has(point.step) === isStray)) {
      const barHeight = 8 + ((height - 8) * (seen[measure] - low)) / (high - low || 1);
      const left = Math.floor((seen.step - 0.5) * barWidth);
      context.fillRect(left, height - barHeight, Math.ceil(barWidth) + 1, barHeight);
    }
  }
}

function showVerdict() {
  const sentences = [];
  const isLong = run.status === "solved" && run.path.length - 1 > (run.fewestMoves ?? Infinity);
  if (isLong) sentences.push(`The shortest path has only ${run.fewestMoves} moves.`);
  if (run.expanded > search.length) {
    sentences.push(`Only the first ${count(search.length)} expansions were recorded.`);
  }
  if (strays.size) {
    const first = run.straySteps[0];
    sentences.push(
      `Step ${count(first)} is the first to expand a state that a correct search never needs, ` +
        `whatever its tie-break (${count(strays.size)} in all, red in the chart).`,
    );
    Object.assign(byId("to-stray"), { hidden: false, textContent: `Go to step ${count(first)}` });
  } else if (run.straySteps) {
    sentences.push("Every state expanded is one that a correct search may expand.");
  } else {
    sentences.push("There is no record of which states a correct search may expand here.");
  }
  byId("verdict").firstChild.textContent = sentences.join(" ");
  byId("verdict").classList.toggle("bad", isLong || strays.size > 0);
  byId("verdict").classList.toggle("good", run.status === "solved" && run.straySteps !== null);
  byId("verdict").hidden = search.length === 0;
  Object.assign(byId("message"), { hidden: !run.message, textContent: run.message });
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function togglePlay() {
  if (playing !== null) return pause();
  if (step === lastStep) show(0);
  let [position, before] = [step, null];
  const advance = (now) => {
    position += (Math.min(now - (before ?? now), 250) / 1000) * byId("speed").value;
    before = now;
    if (Math.floor(position) !== step) show(Math.floor(position));
    if (step === lastStep) return pause();
    playing = requestAnimationFrame(advance);
  };
  playing = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function jumpTo(wanted) {
  pause();
  show(wanted);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stride = event.shiftKey ? 10 : 1;
  const targets = {
    ArrowLeft: step - stride,
    ArrowRight: step + stride,
    PageUp: step - 100,
    PageDown: step + 100,
    Home: 0,
    End: lastStep,
  };
  if (event.key === " ") togglePlay();
  else if (event.key in targets) jumpTo(targets[event.key]);
  else return;
  event.preventDefault();
}

byId("first").onclick = () => jumpTo(0);
byId("back").onclick = () => jumpTo(step - 1);
byId("play").onclick = togglePlay;
byId("forward").onclick = () => jumpTo(step + 1);
byId("last").onclick = () => jumpTo(lastStep);
byId("to-stray").onclick = () => jumpTo(run.straySteps[0]);
byId("scrub").oninput = (event) => jumpTo(Number(event.target.value));
addEventListener("keydown", onKey);
// Some browsers click the focused button when Space is released.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("resize", () => {
  drawChart();
  show(step);
});

const speeds = [...byId("speed").options].map((option) => option.value);
byId("speed").value = speeds.find((speed) => lastStep / speed < 45) ?? speeds.at(-1);
byId("scrub").max = lastStep;
const pathItems = run.path.slice(0, MOST_FIGURES).map((position) => stage.figure(position));
if (run.path.length > MOST_FIGURES) pathItems.push(`and ${count(run.path.length - MOST_FIGURES)} more`);
byId("path").append(...pathItems.map((figure) => element("li", "", figure)));
showVerdict();
drawChart();
show(run.endsMidway ? search.length : 0);
