"use strict";

/**
 * What the search had seen at each step. Step 0 is before the first expansion.
 * A sighting is a state as it was generated or expanded: {state, g, h, f, depth, step}.
 */
class SearchHistory {
  constructor(run) {
    this.length = run.steps.length;
    this.order = run.order;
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

  /** The cheapest sighting of each waiting state: the lowest first, and then the oldest. */
  frontierAt(step) {
    const isWaiting = (seen) => seen.news !== "seen" && (seen.leftAt ?? Infinity) > step;
    const frontier = this.generated.slice(0, this.generatedBy[step]).filter(isWaiting);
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
