/* The controls and panels. The step after the last expansion shows the result. */

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const search = new SearchHistory(run);
const stage = new (stageFor(run.problem))(run, byId("stage"));
const lastStep = search.length + 1;
const measures = run.order === "f" ? ["g", "h", "f"] : [run.order].filter(Boolean);
const ROWS_AT_A_TIME = 50;

let step = 0;
let playing = null; // The pending animation frame.

const nameOf = (seen) => stage.rename(run.identities[seen.state]);

function stageFor(problem) {
  if (problem.kind !== "graph") return { ladder: LadderStage, puzzle: PuzzleStage, own: TextStage }[problem.kind] ?? MazeStage;
  return GraphStage.nodesOf(problem).length <= GraphStage.MOST_NODES ? GraphStage : LadderStage;
}

/** A list may hold 100,000 states, so rows are made only as the reader scrolls down to them. */
function fillTable(id, sightings, lastHeading, lastCell) {
  const row = (tag, cells) => element("tr", "", ...cells.map((text) => element(tag, "", text)));
  const cells = (seen) => [nameOf(seen), ...measures.map((name) => amount(seen[name])), lastCell(seen)];
  const [list, table] = [".list", "table"].map((part) => byId(id).querySelector(part));
  const addRows = () => {
    const shown = table.children.length - 1;
    table.append(...sightings.slice(shown, shown + ROWS_AT_A_TIME).map((seen) => row("td", cells(seen))));
  };
  byId(id).querySelector("b").textContent = count(sightings.length);
  table.replaceChildren(row("th", ["state", ...measures, lastHeading]));
  addRows();
  list.scrollTop = 0;
  list.onscroll = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && addRows();
}

function remarkOn(current) {
  if (step === run.wrong?.number) return ["bad", "This is the first wrong step."];
  if (run.endsMidway && step === search.length) return ["bad", "This get_neighbors never returned."];
  const first = search.firstExpanded[current?.state];
  if (!(first < step)) return ["", ""];
  const isFine = run.isJudged && step < (run.wrong?.number ?? Infinity);
  const why = current.g < search.expanded[first].g ? " This route is cheaper." : " This stale copy is harmless.";
  return ["faint", `This state was first expanded at step ${count(first)}.${isFine ? why : ""}`];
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
  byId("where").textContent = `Step ${count(step)}${isResult ? ": the result" : ` of ${count(search.length)}`}`;
  byId("doing").textContent = isResult ? "Result" : step ? "Expanding" : "Start";
  byId("current").textContent = current ? nameOf(current) : isResult ? outcome() : "";
  for (const id of ["g", "h", "f", "depth"]) {
    byId(id).textContent = current ? amount(current[id]) : "";
    byId(id).parentElement.hidden = !(current && measures.includes(id));
  }
  [byId("remark").className, byId("remark").textContent] = remarkOn(current);
  byId("result").hidden = !(isResult && run.path.length);

  const stepOf = (seen) => count(seen.step);
  fillTable("neighbors", neighbors, "", (seen) => seen.news);
  fillTable("frontier", frontier, "from step", stepOf);
  fillTable("visited", visited.reverse(), "at step", stepOf);
}

function outcome() {
  const moves = run.path.length - 1;
  if (moves < 0) return run.status === "solved" ? "Finished" : "No path";
  return `${count(moves)} ${moves === 1 ? "move" : "moves"}`;
}

/** What the search goes by, at each step. */
function drawChart() {
  const points = search.expanded.slice(1).filter((seen) => Number.isFinite(seen[run.order]));
  byId("graph-of-steps").hidden = points.length < 2;
  const low = points.reduce((least, seen) => Math.min(least, seen[run.order]), Infinity);
  const high = points.reduce((most, seen) => Math.max(most, seen[run.order]), -Infinity);
  const range = `between ${amount(low)} and ${amount(high)}`;
  byId("chart-label").textContent = `${run.order} of the state expanded at each step: ${range}`;

  const { clientWidth: width, clientHeight: height } = byId("chart");
  const context = sharpContext(byId("chart"), width, height);
  const barWidth = width / lastStep;
  // Whole pixels, and the wrong step last, so that one among thousands still shows.
  const wrong = points.filter((seen) => seen.step === run.wrong?.number);
  for (const [color, bars] of [["visited", points], ["bad", wrong]]) {
    context.fillStyle = themeColor(color);
    for (const seen of bars) {
      const barHeight = 8 + ((height - 8) * (seen[run.order] - low)) / (high - low || 1);
      const left = Math.floor((seen.step - 0.5) * barWidth);
      context.fillRect(left, height - barHeight, Math.ceil(barWidth) + 1, barHeight);
    }
  }
}

/** Its look and its words. Only a whole run in which no rule was broken is green. */
function verdict() {
  const recorded = run.isCut ? `Only the first ${count(search.length)} steps were recorded. ` : "";
  if (run.wrong) return ["bad", `Step ${count(run.wrong.number)} is the first wrong step. ${stage.rename(run.wrong.why)}`];
  if (!run.isJudged) return ["", `${recorded}This page does not judge the steps of this search. Use --check for that.`];
  if (run.isCut) return ["", `${recorded}None of them breaks a rule.`];
  if (["solved", "unsolvable"].includes(run.status)) return ["good", "No step breaks a rule."];
  if (!search.length) return ["", "No state was expanded."];
  if (run.status === "wrong") return ["", "This page finds no wrong step, so look at the fault above."];
  return ["", "No step broke a rule before the search stopped."];
}

function showVerdict() {
  const [look, words] = verdict();
  const [sentences, ...breakdown] = words.split("\n");
  byId("verdict").className = `notice ${look}`;
  byId("why").textContent = sentences;
  Object.assign(byId("breakdown"), { hidden: !breakdown.length, textContent: breakdown.join("\n") });
  if (run.wrong) Object.assign(byId("to-wrong"), { hidden: false, textContent: `Go to step ${count(run.wrong.number)}` });
  Object.assign(byId("message"), { hidden: !run.message, textContent: run.message });
  byId("message").classList.toggle("bad", !["interrupted", "unsolvable"].includes(run.status));
}

/** In the address, so that a reload keeps it. Browsers refuse to do this at every frame. */
function rememberStep() {
  if (stepInAddress() !== step) history.replaceState(null, "", `#step=${step}`);
}

function stepInAddress() {
  const digits = /^#step=(\d+)$/.exec(location.hash)?.[1];
  return digits && Number(digits);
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
    if (step < lastStep) return (playing = requestAnimationFrame(advance));
    pause();
    rememberStep();
  };
  playing = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function jumpTo(wanted) {
  pause();
  show(wanted);
}

function redraw() {
  drawChart();
  show(step);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const focus = event.target;
  if (focus.matches("select") || (focus.matches("button") && event.key === " ")) return;
  if (focus.matches(".list") && !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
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
byId("to-wrong").onclick = () => jumpTo(run.wrong.number);
byId("scrub").oninput = (event) => jumpTo(Number(event.target.value));
addEventListener("keydown", onKey);
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
addEventListener("hashchange", () => jumpTo(stepInAddress() ?? step));
for (const type of ["click", "keyup", "change"]) addEventListener(type, rememberStep);
setInterval(() => playing !== null && rememberStep(), 1000);

const speeds = [...byId("speed").options].map((option) => option.value);
byId("speed").value = speeds.find((speed) => lastStep / speed < 45) ?? speeds.at(-1);
byId("scrub").max = lastStep;
const pathItems = run.path.slice(0, MOST_FIGURES).map((position) => stage.figure(position));
if (run.path.length > MOST_FIGURES) pathItems.push(`and ${count(run.path.length - MOST_FIGURES)} more`);
byId("path").append(...pathItems.map((figure) => element("li", "", figure)));
showVerdict();
drawChart();
show(stepInAddress() ?? run.wrong?.number ?? (run.endsMidway ? search.length : 0));
