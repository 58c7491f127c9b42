/* What the player does differently within the handout. This runs just before player.js. */

GraphStage.SPACING = 100; // The text stays in view beside a smaller drawing.

/** A graph, in the handout's words. It may be drawn in rings around its start. */
STAGES.example = class extends GraphStage {
  static RING = 72;

  draw(scene) {
    const { hasFrontier, problem } = this.run;
    const goal = scene.frontier.find((seen) => this.run.identities[seen.state] === scene.path?.at(-1));
    super.draw({ ...scene, current: scene.current ?? goal, ...(!hasFrontier && { frontier: [], visited: [] }) });
    const keys = { ...(hasFrontier && { visited: "expanded", frontier: "frontier" }), accent: "route" };
    const notes = [problem.goals.length && "A double circle is a goal.", problem.rings && "Each dotted ring is one step farther from the start."];
    this.host.lastChild.replaceWith(legend(keys, ...notes.filter(Boolean)));
    const cost = goal && ["f", "g"].includes(this.run.order) ? ` The path costs ${amount(goal.g)}.` : "";
    if (goal) this.host.append(element("p", "ending", `${scene.path.at(-1)} is taken next. It is a goal, so the search ends.${cost}`));
    if (problem.rings) this.drawRings();
  }

  drawRings() {
    const drawing = this.host.querySelector("svg");
    const reach = this.rings * this.constructor.RING + GraphStage.RADIUS + 8;
    drawing.setAttribute("viewBox", [-reach, -reach, 2 * reach, 2 * reach].join(" "));
    drawing.setAttribute("width", 2 * reach);
    for (let ring = 1; ring <= this.rings; ring++) drawing.prepend(shape("circle", { class: "ring", r: ring * this.constructor.RING }));
  }

  /** IDA* takes no state by its h, yet it uses h. */
  noteOn(node) {
    const { h } = this.run.problem;
    return Object.values(h).some(Boolean) ? `h = ${amount(h[node] ?? 0)}` : "";
  }

  /** Each state lies on the ring of its depth, in the middle of the states that it led to first. */
  placed(runsDownwards) {
    if (!this.run.problem.rings) return super.placed(runsDownwards);
    const { generated, expanded } = new SearchHistory(this.run);
    const nameOf = (seen) => this.run.identities[seen.state];
    const children = new Map(this.nodes.map((node) => [node, []]));
    for (const seen of generated.filter((seen) => seen.news === "new")) children.get(nameOf(expanded[seen.step])).push(nameOf(seen));
    const unseen = this.nodes.filter((node) => !generated.some((seen) => nameOf(seen) === node));

    const places = [];
    let leaves = 0;
    const place = (node, ring) => {
      const turns = children.get(node).map((child) => place(child, ring + 1));
      const turn = turns.length ? (turns[0] + turns.at(-1)) / 2 : leaves++;
      places.push({ node, ring, turn });
      return turn;
    };
    place(this.nodes[0], 0);
    this.rings = Math.max(...places.map(({ ring }) => ring));
    for (const node of unseen) place(node, this.rings + 1);
    if (unseen.length) this.rings++;

    const pointAt = (ring, turn) => [Math.sin, (angle) => -Math.cos(angle)].map((wave) => ring * this.constructor.RING * wave((2 * Math.PI * (turn - 0.5)) / leaves));
    const points = new Map(places.map(({ node, ring, turn }) => [node, pointAt(ring, turn)]));
    return { points, spots: this.placeLabels(points).spots };
  }
};

/** The frame gets the height of the tallest step, so that the text below it keeps still. */
function reportHeight() {
  const shown = step;
  let height = 0;
  for (let at = 0; at <= lastStep; at++) {
    show(at);
    height = Math.max(height, document.body.offsetHeight);
  }
  show(shown);
  parent.postMessage({ height: height + 2 }, "*");
}

addEventListener("DOMContentLoaded", () => {
  byId("frontier").querySelector("h2").firstChild.textContent = "Frontier ";
  byId("frontier").hidden = !run.hasFrontier;
  byId("speed").replaceChildren(new Option("", 1));

  let [width, stepOnScreen] = [null, null];
  const fit = () => {
    if (innerWidth === width || stepOnScreen !== null) return;
    width = innerWidth;
    reportHeight();
  };
  fit();
  addEventListener("resize", fit);

  // Paper gets the picture of the finished run.
  addEventListener("beforeprint", () => {
    stepOnScreen ??= step;
    jumpTo(lastStep);
  });
  addEventListener("afterprint", () => {
    show(stepOnScreen ?? step);
    stepOnScreen = null;
  });
});
