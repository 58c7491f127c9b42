"use strict";

/**
 * What the search had seen at each step. Step 0 is before the first expansion.
 * A sighting is a state as it was generated or expanded: {state, g, h, f, step}.
 */
class SearchHistory {
  constructor(run) {
    this.length = run.steps.length;
    this.isQueue = run.algorithm === "bfs";
    this.generated = SearchHistory.sightings(run.start, 0);
    this.expanded = [this.generated[0]];
    this.generatedBy = [this.generated.length]; // How many had been generated, by step.
    this.firstExpanded = new Float64Array(run.identities.length).fill(Infinity);

    const lowestCost = new Map(this.generated.map((seen) => [seen.state, seen.g]));
    const origins = new Map();
    run.steps.forEach((numbers, index) => {
      const step = index + 1;
      const [current, ...neighbors] = SearchHistory.sightings(numbers, step);
      current.parent = origins.get(`${current.state} ${current.g}`);
      this.expanded.push(current);
      this.firstExpanded[current.state] = Math.min(this.firstExpanded[current.state], step);
      for (const neighbor of neighbors) {
        const known = lowestCost.get(neighbor.state);
        neighbor.news = known === undefined ? "new" : neighbor.g < known ? "cheaper" : "seen";
        if (neighbor.news !== "seen") lowestCost.set(neighbor.state, neighbor.g);
        const route = `${neighbor.state} ${neighbor.g}`;
        if (!origins.has(route)) origins.set(route, current);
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
      found.push({ state: numbers[at], g, h, f, step });
    }
    return found;
  }

  neighborsAt(step) {
    return step ? this.generated.slice(this.generatedBy[step - 1], this.generatedBy[step]) : [];
  }

  /** The cheapest sighting of each waiting state, in the order in which they should leave. */
  frontierAt(step) {
    const waiting = new Map();
    for (let index = 0; index < this.generatedBy[step]; index++) {
      const seen = this.generated[index];
      if (seen.news === "seen" || this.firstExpanded[seen.state] <= step) continue;
      if (!this.isQueue) waiting.delete(seen.state); // A cheaper copy joins at the back.
      waiting.set(seen.state, seen);
    }
    const frontier = [...waiting.values()];
    return this.isQueue ? frontier : frontier.sort((first, second) => first.f - second.f);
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
