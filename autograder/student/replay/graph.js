/* The stage for a small graph, which is drawn whole. */

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** `box` is its left, top, width and height. It shrinks only while its text can be read. */
function canvasFor(box, label, ...children) {
  const size = { viewBox: box.join(" "), width: 1.2 * box[2], style: `min-width: ${0.75 * box[2]}px` };
  return shape("svg", { ...size, role: "img", "aria-label": label }, ...children);
}

/** A drawing that is too large scrolls, and starts with its current node in the middle. */
function showDrawing(host, drawing, key, above = "") {
  const frame = element("div", "frame", drawing);
  host.replaceChildren(above, frame, key);
  const [here, room] = [frame.querySelector(".current"), frame].map((part) => part?.getBoundingClientRect());
  if (here) frame.scrollTo(here.x + here.width / 2 - room.x - room.width / 2, here.y - room.y - room.height / 2);
}

/** A point for each node, such that distances on the page are near the numbers of edges between. */
function layOut(size, links) {
  const nodes = [...Array(size).keys()];
  const hops = nodes.map((one) => nodes.map((other) => (one === other ? 0 : Infinity)));
  for (const [one, other] of links) if (one !== other) hops[one][other] = hops[other][one] = 1;
  for (const via of nodes) {
    for (const one of nodes) {
      for (const other of nodes) hops[one][other] = Math.min(hops[one][other], hops[one][via] + hops[via][other]);
    }
  }
  const apart = Math.max(...hops.flat().filter(Number.isFinite)) + 1;

  // Stress majorization: each node moves to the mean of where the others would like it to be.
  const settle = (twist) => {
    const points = nodes.map((node) => [Math.sin(node * twist), Math.sin(node * node * twist + 1)]);
    let stress = 0;
    for (let round = 0; round < 80; round++) {
      stress = 0;
      for (const one of nodes) {
        let [x, y, weights] = [0, 0, 0];
        for (const other of nodes.filter((node) => node !== one)) {
          const wanted = Math.min(hops[one][other], apart);
          const [across, down] = [0, 1].map((axis) => points[one][axis] - points[other][axis]);
          const gap = Math.hypot(across, down) || 1e-6;
          x += (points[other][0] + (wanted * across) / gap) / wanted ** 2;
          y += (points[other][1] + (wanted * down) / gap) / wanted ** 2;
          weights += 1 / wanted ** 2;
          stress += (gap / wanted - 1) ** 2;
        }
        if (weights) points[one] = [x / weights, y / weights];
      }
    }
    return { points, stress };
  };
  // It can settle in a tangle, so take the best of several starts.
  const tries = Array.from({ length: 20 }, (_, index) => settle(index + 1));
  const [{ points }] = tries.sort((one, other) => one.stress - other.stress);

  // Turn it so that it runs from the first node towards the one that is farthest from it.
  const offsets = points.map(([x, y]) => [x - points[0][0], y - points[0][1]]);
  const [far] = [...offsets].sort((one, other) => Math.hypot(...other) - Math.hypot(...one));
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave(Math.atan2(far[1], far[0])));
  return offsets.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
}

class GraphStage {
  static MOST_NODES = 40;
  static RADIUS = 19;
  static SPACING = 125;

  constructor(run, host) {
    const { edges } = run.problem;
    Object.assign(this, { run, host, nodes: GraphStage.nodesOf(run.problem) });
    // An edge that runs both ways at one cost is one plain line. Any other is an arrow.
    this.edges = Object.entries(edges)
      .flatMap(([from, ends]) => Object.entries(ends).map(([to, cost]) => ({ from, to, cost, back: edges[to]?.[from] })))
      .map((edge) => ({ ...edge, isLine: edge.back === edge.cost && edge.from !== edge.to }))
      .filter(({ from, to, isLine }) => !isLine || from < to);
    const links = this.edges.map(({ from, to }) => [from, to].map((node) => this.nodes.indexOf(node)));
    this.layout = layOut(this.nodes.length, links);
  }

  static nodesOf({ start, goals, edges }) {
    return [...new Set([start, ...Object.keys(edges), ...Object.values(edges).flatMap(Object.keys), ...goals])];
  }

  rename(text) {
    return text;
  }

  figure(node) {
    return element("span", "word", node);
  }

  draw({ current, route, frontier, visited, path }) {
    const nameOf = (seen) => this.run.identities[seen.state];
    const looks = new Map([
      ...visited.map((seen) => [nameOf(seen), "visited"]),
      ...frontier.map((seen) => [nameOf(seen), "frontier"]),
      ...(current ? [[nameOf(current), "current"]] : []),
    ]);
    const trail = path ?? route.map(nameOf);
    const isWalked = (from, to) => trail.some((node, at) => node === from && trail[at + 1] === to);

    const { points, spots } = this.placed(this.host.clientWidth < 480);
    const [left, top] = [0, 1].map((axis) => Math.min(...[...points.values()].map((point) => point[axis])) - 62);
    const [right, bottom] = [0, 1].map((axis) => Math.max(...[...points.values()].map((point) => point[axis])) + 62);
    const note = (node) => shape("text", { class: "note", ...spots.get(node) }, this.noteOn(node));
    showDrawing(
      this.host,
      canvasFor(
        [left, top, right - left, bottom - top],
        "The graph",
        ...this.edges.map((edge) => this.edge(edge, points, isWalked)),
        ...this.nodes.map((node) => this.node(node, points.get(node), looks.get(node) ?? "")),
        // Last, so that no line runs over them.
        ...this.edges.filter((edge) => spots.has(edge)).map((edge) => shape("text", { class: "cost", ...spots.get(edge) }, amount(edge.cost))),
        ...this.nodes.filter((node) => spots.has(node)).map(note),
      ),
      legend({ visited: "visited", frontier: "should be waiting", accent: "route" }, "A double ring is a goal."),
    );
  }

  noteOn(node) {
    const { h } = this.run.problem;
    const showsH = ["f", "h"].includes(this.run.order) && Object.values(h).some(Boolean);
    return showsH ? `h = ${amount(h[node] ?? 0)}` : "";
  }

  /** Where the nodes and the labels go. The graph is spread out until every label has a free spot. */
  placed(runsDownwards) {
    if (this.placing?.runsDownwards === runsDownwards) return this.placing;
    const axes = runsDownwards ? [1, 0] : [0, 1];
    for (let spacing = GraphStage.SPACING; ; spacing *= 1.15) {
      const points = new Map(this.nodes.map((node, at) => [node, axes.map((axis) => this.layout[at][axis] * spacing)]));
      const { spots, isClear } = this.placeLabels(points);
      if (isClear || spacing > 5 * GraphStage.SPACING) return (this.placing = { points, spots, runsDownwards });
    }
  }

  placeLabels(points) {
    const taken = []; // Boxes, each as its middle and half of its width and height.
    let isClear = true;
    const overlaps = (one) => taken.some((other) => [0, 1].every((axis) => Math.abs(one[axis] - other[axis]) < one[axis + 2] + other[axis + 2]));
    const take = (boxes) => {
      const free = boxes.find((box) => !overlaps(box));
      isClear &&= Boolean(free);
      taken.push(free ?? boxes[0]);
      return { x: taken.at(-1)[0], y: taken.at(-1)[1] };
    };
    const boxOf = (text) => [4.5 * text.length + 3, 9];
    const reach = GraphStage.RADIUS + 4;
    for (const point of points.values()) take([[...point, reach, reach]]);

    const spots = new Map();
    const middle = [...points.values()].reduce((sum, [, y]) => sum + y, 0) / points.size;
    for (const node of this.nodes.filter((node) => this.noteOn(node))) {
      const [[x, y], [wide, tall]] = [points.get(node), boxOf(this.noteOn(node))];
      const away = y < middle ? -1 : 1; // From the middle of the graph, where its edges are.
      const around = [[0, away], [0, -away], [1, 0], [-1, 0]];
      spots.set(node, take(around.map(([right, down]) => [x + right * (reach + wide + 1), y + down * (reach + tall + 1), wide, tall])));
    }
    const isWeighted = this.edges.some((edge) => edge.cost !== 1) || ["f", "g"].includes(this.run.order);
    for (const edge of isWeighted ? this.edges : []) {
      const { at, length, side } = this.course(edge, points);
      const shares = [0.4, 0.5, 0.6, 0.3, 0.7, 0.35, 0.45, 0.55, 0.65, 0.25, 0.75];
      const middles = edge.from === edge.to ? [at(42, -9)] : shares.map((share) => at(share * length, side / 3));
      spots.set(edge, take(middles.map((middle) => [...middle, ...boxOf(amount(edge.cost))])));
    }
    return { spots, isClear };
  }

  /** `at(along, aside)` is a point that far along the edge, and that far to its side. */
  course({ from, to, back, isLine }, points) {
    const [[x1, y1], [x2, y2]] = [points.get(from), points.get(to)];
    const turn = from === to ? -Math.PI / 2 : Math.atan2(y2 - y1, x2 - x1);
    const side = back === undefined || isLine ? 0 : 9; // Two arrows must not cover each other.
    const at = (along, aside) => [
      x1 + along * Math.cos(turn) - (side + aside) * Math.sin(turn),
      y1 + along * Math.sin(turn) + (side + aside) * Math.cos(turn),
    ];
    return { at, side, length: Math.hypot(x2 - x1, y2 - y1) };
  }

  edge(edge, points, isWalked) {
    const { from, to, isLine } = edge;
    const { at, length } = this.course(edge, points);
    const [near, far] = [GraphStage.RADIUS, length - GraphStage.RADIUS - 4];
    let outline = `M${at(near, 0)} L${at(isLine ? far + 4 : far, 0)}`;
    if (!isLine) outline += ` M${at(far - 9, -5)} L${at(far, 0)} L${at(far - 9, 5)}`;
    if (from === to) outline = `M${at(near, 0)} C${at(48, 14)} ${at(48, -32)} ${at(near, -18)}`;
    const look = isWalked(from, to) || (isLine && isWalked(to, from)) ? "edge walked" : "edge";
    return shape("g", { class: look, "data-name": `${from} ${to}` }, shape("path", { d: outline }));
  }

  node(name, [x, y], look) {
    const radii = this.run.problem.goals.includes(name) ? [GraphStage.RADIUS + 4, GraphStage.RADIUS] : [GraphStage.RADIUS];
    return shape(
      "g",
      { class: `node ${look}`, transform: `translate(${x} ${y})` },
      ...radii.map((r) => shape("circle", { r })),
      shape("text", { "font-size": Math.min(16, 56 / name.length) }, name),
    );
  }
}
