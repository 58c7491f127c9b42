"use strict";

/**
 * What the search had seen at each step. Step 0 is before the first expansion.
 * A sighting is a state as it was generated or expanded: {state, g, h, f, depth, step}.
 */
class SearchHistory {
  constructor(run) {
    this.length = run.steps.length;
    this.order = run.order;
    this.tieBreak = run.tieBreak;
    this.generated = SearchHistory.sightings(run.start, 0);
    this.expanded = [this.generated[0]];
    this.generatedBy = [this.generated.length]; // How many had been generated, by step.
    this.firstExpanded = new Float64Array(run.identities.length).fill(Infinity);

    const costsMatter = run.order === "f" || run.order === "g";
    const routeOf = (seen) => (costsMatter ? `${seen.state} ${seen.g}` : seen.state);
    const best = new Map(this.generated.map((seen) => [seen.state, seen]));
    const origins = new Map(this.generated.map((seen) => [routeOf(seen), undefined]));
    run.steps.forEach((numbers, index) => {
      const step = index + 1;
      const [current, ...neighbors] = SearchHistory.sightings(numbers, step);
      if (!origins.has(routeOf(current))) origins.set(routeOf(current), undefined);
      if (!best.has(current.state)) best.set(current.state, current);
      current.parent = origins.get(routeOf(current));
      current.depth = current.parent ? current.parent.depth + 1 : 0;
      current.isStale = costsMatter && current.g > best.get(current.state).g && current.parent !== undefined;
      best.get(current.state).leftAt ??= step;
      this.expanded.push(current);
      this.firstExpanded[current.state] = Math.min(this.firstExpanded[current.state], step);
      for (const neighbor of neighbors) {
        const known = best.get(neighbor.state);
        neighbor.depth = current.depth + 1;
        neighbor.news = !known ? "new" : costsMatter && neighbor.g < known.g ? "cheaper" : "seen";
        if (neighbor.news === "cheaper") known.leftAt ??= step;
        if (neighbor.news !== "seen") best.set(neighbor.state, neighbor);
        if (!origins.has(routeOf(neighbor))) origins.set(routeOf(neighbor), current);
        this.generated.push(neighbor);
      }
      this.generatedBy.push(this.generated.length);
    });
    if (!run.order) this.findDepthFirstRoutes(run);
  }

  /**
   * Several nodes on a depth-first search's route may have offered the node that it takes next. If
   * it marks nodes as it takes them, it came from the deepest of those; if as it sees them, from
   * the shallowest. A parent is kept only where the ways that fit the returned path agree on it.
   */
  findDepthFirstRoutes({ path, identities }) {
    const ways = [-1, 0].map((end) => this.depthFirstParents(end));
    const before = new Map((path ?? []).map((name, at) => [name, path[at - 1]]));
    const nameOf = (seen) => seen && identities[seen.state];
    const steps = this.expanded.slice(1);
    const fits = (parents) => steps.every((seen) => !before.has(nameOf(seen)) || before.get(nameOf(seen)) === nameOf(parents.get(seen)));
    // A search that goes in rounds, as IDA* does, may do one thing here and the other there.
    const hasRounds = steps.some((seen) => this.firstExpanded[seen.state] < seen.step);
    const fitting = hasRounds || !ways.some(fits) ? ways : ways.filter(fits);
    for (const seen of steps) {
      const [parent, other] = [fitting[0].get(seen), fitting.at(-1).get(seen)];
      seen.parent = parent === other ? parent : undefined;
      seen.isRouteUnsure = parent !== other || Boolean(parent?.isRouteUnsure);
    }
  }

  /** The parent of each expansion, if it is always at this `end` of those that offered it. */
  depthFirstParents(end) {
    const [parents, offers, route, onRoute] = [new Map(), new Map(), [], new Map()];
    for (const seen of this.expanded.slice(1)) {
      const open = (offers.get(seen.state) ?? []).filter((offer) => onRoute.get(offer.state) === offer);
      offers.set(seen.state, open);
      const parent = onRoute.has(seen.state) ? parents.get(onRoute.get(seen.state)) : open.at(end);
      while (route.length && route.at(-1) !== parent) onRoute.delete(route.pop().state);
      parents.set(seen, parent);
      route.push(seen);
      onRoute.set(seen.state, seen);
      for (const { state } of this.neighborsAt(seen.step)) {
        if (!offers.has(state)) offers.set(state, []);
        offers.get(state).push(seen);
      }
    }
    return parents;
  }

  static sightings(numbers, step) {
    const found = [];
    for (let at = 0; at < numbers.length; at += 3) {
      const g = numbers[at + 1];
      const h = numbers[at + 2];
      const f = typeof g === "number" && typeof h === "number" ? g + h : NaN;
      found.push({ state: numbers[at], g, h, f, depth: 0, step, leftAt: null });
    }
    return found;
  }

  neighborsAt(step) {
    return step ? this.generated.slice(this.generatedBy[step - 1], this.generatedBy[step]) : [];
  }

  /** The cheapest sighting of each waiting state: the lowest first, and then the oldest unless the run has a tie-break. */
  frontierAt(step) {
    const isWaiting = (seen) => seen.news !== "seen" && (seen.leftAt ?? Infinity) > step;
    const frontier = this.generated.slice(0, this.generatedBy[step]).filter(isWaiting);
    if (this.tieBreak === "newer") frontier.reverse();
    if (this.tieBreak === "lower_h") frontier.sort((one, other) => one.h - other.h);
    return this.order ? frontier.sort((one, other) => one[this.order] - other[this.order]) : frontier;
  }

  /** The first expansion of each state so far. */
  visitedAt(step) {
    const isFirst = (seen) => this.firstExpanded[seen.state] === seen.step;
    return this.expanded.slice(1, step + 1).filter(isFirst);
  }

  /** The expansions that led from the start to this step's state. */
  routeAt(step) {
    const route = [];
    for (let seen = this.expanded[step]; seen; seen = seen.parent) route.push(seen);
    return route.reverse();
  }
}
