/*
 * The controls. Step 0 is before the search's first step, and the one after its last is the result.
 * A view has length, outcome and show(step), which draws the step and says what to write above it.
 */

const run = JSON.parse(byId("run").textContent);
const view = new { frontier: FrontierView, tree: TreeView, calls: CallsView }[run.view](run);
const code = new CodePanel(run.code, view.length, run.view === "calls" ? run.lines : []);
const lastStep = view.length + 1;

let step = 0;
let playing = null; // The pending animation frame.

function show(wanted) {
  step = Math.max(0, Math.min(lastStep, wanted));
  const isResult = step === lastStep;
  const { doing = "", name = "", figures = [], remark = "" } = view.show(step);
  code.show(step, isResult, step === run.wrong?.number ? run.wrong.method : "");

  byId("scrub").value = step;
  byId("where").textContent = `Step ${count(step)}${isResult ? ": the result" : ` of ${count(view.length)}`}`;
  byId("doing").textContent = isResult ? "Result" : step ? doing : "Start";
  byId("current").textContent = isResult ? view.outcome : name;
  byId("figures").replaceChildren(
    ...figures.map(([id, label, text]) => element("div", "", element("dt", "", label), Object.assign(element("dd", "", text), id && { id }))),
  );
  const isWrong = step === run.wrong?.number;
  byId("remark").className = isWrong ? "bad" : "faint";
  byId("remark").textContent = isWrong ? "This is the first wrong step." : remark;
}

/** Its look and its words. Only a whole run in which no rule was broken is green. */
function verdict() {
  const recorded = run.isCut ? `Only the first ${count(view.length)} steps were recorded. ` : "";
  if (run.wrong) return ["bad", `Step ${count(run.wrong.number)} is the first wrong step. ${view.rename?.(run.wrong.why) ?? run.wrong.why}`];
  if (run.view === "tree") return ["", `${recorded}This page finds no wrong step, but it checks fewer rules than the tests do.`];
  if (run.view === "calls") return ["", `${recorded}This test is shown call by call. The page does not judge the calls.`];
  if (!run.isJudged) return ["", `${recorded}This page does not judge the steps of this search. The tests do.`];
  if (run.isCut) return ["", `${recorded}None of them breaks a rule.`];
  if (["solved", "unsolvable"].includes(run.status)) return ["good", "No step breaks a rule."];
  if (!view.length) return ["", "No state was expanded."];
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
  const [earlier, name] = view.whereReached?.(run.wrong) ?? [];
  if (earlier) {
    const textContent = `Go to step ${count(earlier)}, which reached ${name}`;
    Object.assign(byId("to-earlier"), { hidden: false, textContent, onclick: () => jumpTo(earlier) });
  }
  byId("message").textContent = run.message;
  byId("report").textContent = run.report;
  byId("report").parentElement.hidden = !run.report || run.view === "calls";
  byId("fault").hidden = !run.message;
  byId("fault").classList.toggle("bad", !["interrupted", "unsolvable"].includes(run.status));
}

function firstStepToShow() {
  if (run.wrong) return run.wrong.number;
  if (run.status === "crashed") return run.endsMidway ? view.length : code.lastStep ?? 0;
  if (run.view === "calls") return run.status === "wrong" ? code.reportedStep ?? view.length : 1;
  return run.status === "wrong" ? lastStep : 0;
}

/** In the address, so that a reload keeps it. Browsers refuse to do this at every frame. */
function rememberStep() {
  if (location.protocol === "about:") return; // A player within the handout has no address.
  history.replaceState(byId("run").dataset.digest, "", `#step=${step}`);
}

/** The step of an earlier run, which this file has replaced, means nothing here. */
function stepInAddress() {
  const digits = /^#step=(\d+)$/.exec(location.hash)?.[1];
  const isOfThisRun = [null, byId("run").dataset.digest].includes(history.state);
  return digits && isOfThisRun ? Number(digits) : undefined;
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
  view.drawChart?.();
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
addEventListener("hashchange", () => {
  jumpTo(stepInAddress() ?? step);
  rememberStep();
});
for (const type of ["click", "keyup", "change"]) addEventListener(type, () => stepInAddress() !== step && rememberStep());
setInterval(() => playing !== null && rememberStep(), 1000);

const speeds = [...byId("speed").options].map((option) => option.value);
byId("speed").value = speeds.find((speed) => lastStep / speed < 45) ?? speeds.at(-1);
byId("scrub").max = lastStep;
showVerdict();
view.drawChart?.();
show(stepInAddress() ?? firstStepToShow());
if (location.hash) rememberStep();
