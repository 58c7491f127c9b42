/* The view of a search that walks a tree: a game's, or that of the partial solutions. */

class TreeView {
  static MOST_LEAVES = 18; // A wider or much taller tree is drawn only around the route to the current node.
  static MOST_LEVELS = 6;
  static ROW = 88;

  constructor(run) {
    this.run = run;
    this.length = run.steps.length;
    this.outcome = run.outcome;
    this.nodes = run.nodes.map(([parent, move, shape, label]) => ({ parent, move, shape, label, children: [], marks: [] }));
    for (const node of this.nodes) {
      node.parent = this.nodes[node.parent];
      node.parent?.children.push(node);
    }
    run.steps.forEach(([at], index) => (this.nodes[at].firstStep ??= index + 1));
    for (const [step, at, kind, text] of run.marks) this.nodes[at].marks.push({ step, kind, text });
    const leaves = this.nodes.filter((node) => !node.children.length);
    this.isWhole = leaves.length <= TreeView.MOST_LEAVES && leaves.every((leaf) => this.routeTo(leaf).length <= TreeView.MOST_LEVELS + 2);
    this.hasBounds = run.marks.some(([, , kind]) => kind === "bounds");
  }

  /** What is known of a node at this step, such as {value: "3"}. */
  factsOf(node) {
    return Object.fromEntries(node.marks.filter((mark) => mark.step <= this.step).map((mark) => [mark.kind, mark.text]));
  }

  routeTo(node) {
    const route = [];
    for (let at = node; at; at = at.parent) route.unshift(at);
    return route;
  }

  nameOf(node) {
    const [before, between, after] = this.run.nameFormat;
    const moves = this.routeTo(node).slice(1).map((at) => at.move);
    return before + (moves.length > 8 ? ["…", ...moves.slice(-3)] : moves).join(between) + after;
  }

  show(step) {
    this.step = step;
    const [number, doing] = this.run.steps[step - 1] ?? [0];
    const node = this.nodes[number];
    const drawing = this.run.drawings[number];
    const keys = { accent: "the route here", visited: "visited" };
    const notes = ["A dashed edge was skipped.", this.run.legend];
    if (!this.isWhole) notes.push("Only the part around the route is drawn.");
    showDrawing(byId("stage"), this.draw(doing && node), legend(keys, ...notes), drawing ? element("pre", "drawing", drawing) : "");
    if (!doing) return {};

    const facts = this.factsOf(node);
    const bounds = (facts.bounds?.split("\n") ?? []).map((bound) => ["", ...bound.split(" = ")]);
    const numbers = [["read", "read", facts.read], ["value", "returned", facts.value]].filter(([, , text]) => text);
    const remark = facts.look === "solution" ? "It is a solution." : facts.verdict ? `It is ${facts.verdict}.` : "";
    return { doing, name: this.nameOf(node), figures: [...bounds, ...numbers], remark };
  }

  draw(current) {
    const route = this.routeTo(current ?? this.nodes[0]);
    const top = this.isWhole ? route[0] : route.at(-TreeView.MOST_LEVELS + 1) ?? route[0];
    const points = this.layOut(top, (node) => (this.isWhole || route.includes(node) ? node.children : []));
    const [width, height] = [0, 1].map((axis) => Math.max(...[...points.values()].map((point) => point[axis])));
    const shown = [...points.keys()];
    // Edges share their first stretch, where the later ones cover the earlier.
    const looks = ["skipped", "", "walked"];
    const lookOf = (node) => (current && route.includes(node) ? "walked" : this.isSkipped(node) ? "skipped" : "");
    const edges = shown.filter((node) => node !== top).map((node) => [node, lookOf(node)]);
    edges.sort(([, one], [, other]) => looks.indexOf(one) - looks.indexOf(other));
    const box = [-40, -40, width + (this.hasBounds ? 135 : 80), height + 88];
    return canvasFor(
      box,
      "The tree",
      ...edges.map(([node, look]) => this.edge(node, points, look)),
      ...shown.map((node) => this.node(node, points.get(node), node === current, current && route.includes(node))),
    );
  }

  /** A point for each node that is drawn. Only the whole tree gives each subtree room of its own. */
  layOut(top, childrenOf) {
    const points = new Map();
    const longest = Math.max(...this.routeTo(top).concat(top.children).map((node) => String(node.move).length));
    const gap = Math.max(this.hasBounds ? 52 : 44, 10 * longest);
    // A node's bounds stand to its right.
    const roomOf = (node) => gap + (this.hasBounds && node.shape && (this.isWhole || childrenOf(node).length) ? 60 : 0);
    let right = 0;
    const place = (node, level) => {
      const left = right;
      const across = childrenOf(node).map((child) => place(child, level + 1));
      const x = across.length ? (across[0] + across.at(-1)) / 2 : left;
      right = Math.max(right, x + roomOf(node));
      points.set(node, [x, level * TreeView.ROW]);
      return x;
    };
    if (this.isWhole) return place(top, 0), points;

    let rows = [[top]];
    while (rows.at(-1).length) rows.push(rows.at(-1).flatMap(childrenOf));
    rows = rows.slice(0, -1).map((row) => row.map((node, at) => [node, row.slice(0, at).reduce((sum, before) => sum + roomOf(before), 0)]));
    const widest = Math.max(...rows.map((row) => row.at(-1)[1]));
    rows.forEach((row, level) => row.forEach(([node, x]) => points.set(node, [x + (widest - row.at(-1)[1]) / 2, level * TreeView.ROW])));
    return points;
  }

  isVisited(node) {
    return node.firstStep <= this.step;
  }

  /** Has the search left this node's parent, or passed on from it, without ever coming here? */
  isSkipped(node) {
    if (node.firstStep) return false;
    const { parent } = node;
    return this.isVisited(parent) ? "value" in this.factsOf(parent) || (this.step > this.length && !this.run.isCut) : Boolean(parent.parent) && this.isSkipped(parent);
  }

  edge(node, points, look) {
    const [[x1, y1], [x2, y2]] = [points.get(node.parent), points.get(node)];
    const fork = y1 + 44; // Below all that is written at the parent.
    return shape(
      "g",
      { class: `edge ${look}` },
      shape("path", { d: `M${x1} ${y1} V${fork} H${x2} V${y2}` }),
      shape("text", { x: x2, y: y2 - 31 }, String(node.move)),
    );
  }

  node(node, [x, y], isCurrent, isOnRoute) {
    const facts = this.factsOf(node);
    const text = node.label || facts.read || { dead: "×", solution: "✓" }[facts.look] || "";
    const half = Math.max(15, 4.5 * text.length + 4);
    const outlines = {
      max: () => shape("path", { d: "M0 -17 L19 15 H-19 Z" }),
      min: () => shape("path", { d: "M0 17 L19 -15 H-19 Z" }),
      end: () => shape("rect", { x: -half, y: -14, width: 2 * half, height: 28, rx: 4 }),
      "": () => shape("circle", { r: 14 }),
    };
    const looks = [isCurrent ? "current" : this.isVisited(node) ? "visited" : "unseen", facts.look ?? ""];
    const hasRoom = this.isWhole || (isOnRoute && node.children.length);
    const bounds = node.shape && hasRoom ? facts.bounds?.split("\n") ?? [] : [];
    const isEcho = facts.value === facts.read; // A leaf that returns what it read needs no second number.
    return shape(
      "g",
      { class: `node ${looks.join(" ")}`, transform: `translate(${x} ${y})`, "data-name": this.nameOf(node) },
      (outlines[node.label ? "end" : node.shape] ?? outlines[""])(),
      shape("text", { y: { max: 5, min: -5 }[node.shape] ?? 0, "font-size": node.shape ? 12 : 14 }, text),
      ...bounds.map((bound, at) => shape("text", { class: "bound", x: 23, y: 14 * at - 8 }, bound)),
      facts.value && !isEcho ? shape("text", { class: "value", y: 30 }, `↑${facts.value}`) : "",
    );
  }
}
