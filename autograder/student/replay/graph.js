/* The stage for a small graph, which is drawn whole. */

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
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
    this.edges = Object.entries(edges).flatMap(([from, ends]) =>
      Object.entries(ends).map(([to, cost]) => ({ from, to, cost, back: edges[to]?.[from] })),
    );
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

    // On a narrow screen it runs downwards.
    const axes = this.host.clientWidth < 480 ? [1, 0] : [0, 1];
    const scaled = this.layout.map((point) => axes.map((axis) => point[axis] * GraphStage.SPACING));
    const points = new Map(this.nodes.map((node, at) => [node, scaled[at]]));
    const [left, top] = [0, 1].map((axis) => Math.min(...scaled.map((point) => point[axis])) - 50);
    const [right, bottom] = [0, 1].map((axis) => Math.max(...scaled.map((point) => point[axis])) + 50);
    const frame = { viewBox: `${left} ${top} ${right - left} ${bottom - top}`, width: 1.2 * (right - left) };
    this.host.replaceChildren(
      shape(
        "svg",
        { ...frame, role: "img", "aria-label": "The graph" },
        ...this.edges.flatMap((edge) => this.edge(edge, points, isWalked)),
        ...this.nodes.map((node) => this.node(node, points.get(node), looks.get(node) ?? "")),
      ),
      legend({ visited: "visited", frontier: "frontier", accent: "route" }, "A double ring is a goal."),
    );
  }

  /** An edge that runs both ways at one cost is a plain line. Any other is an arrow. */
  edge({ from, to, cost, back }, points, isWalked) {
    const isLine = back === cost && from !== to;
    if (isLine && from > to) return [];
    const [[x1, y1], [x2, y2]] = [points.get(from), points.get(to)];
    const length = Math.hypot(x2 - x1, y2 - y1);
    const [near, far] = [GraphStage.RADIUS, length - GraphStage.RADIUS - 4];
    const turn = from === to ? -Math.PI / 2 : Math.atan2(y2 - y1, x2 - x1);
    const side = back === undefined || isLine ? 0 : 9; // Two arrows must not cover each other.
    const at = (along, aside) => [
      x1 + along * Math.cos(turn) - (side + aside) * Math.sin(turn),
      y1 + along * Math.sin(turn) + (side + aside) * Math.cos(turn),
    ];
    let outline = `M${at(near, 0)} L${at(isLine ? far + 4 : far, 0)}`;
    if (!isLine) outline += ` M${at(far - 9, -5)} L${at(far, 0)} L${at(far - 9, 5)}`;
    if (from === to) outline = `M${at(near, 0)} C${at(48, 14)} ${at(48, -32)} ${at(near, -18)}`;
    // Away from the middle, where two edges that cross would put their costs on one spot.
    const [x, y] = from === to ? at(40, -9) : at(0.4 * length, side / 2);
    const look = isWalked(from, to) || (isLine && isWalked(to, from)) ? "edge walked" : "edge";
    return shape("g", { class: look }, shape("path", { d: outline }), shape("text", { x, y }, amount(cost)));
  }

  node(name, [x, y], look) {
    const { goals, h } = this.run.problem;
    const radii = goals.includes(name) ? [GraphStage.RADIUS + 4, GraphStage.RADIUS] : [GraphStage.RADIUS];
    const showsH = ["f", "h"].includes(this.run.order) && Object.values(h).some(Boolean);
    return shape(
      "g",
      { class: `node ${look}`, transform: `translate(${x} ${y})` },
      ...radii.map((r) => shape("circle", { r })),
      shape("text", { "font-size": Math.min(16, 56 / name.length) }, name),
      showsH ? shape("text", { class: "note", y: 33 }, `h = ${amount(h[name] ?? 0)}`) : "",
    );
  }
}
