/* A stage draws one kind of problem. It has name(identity), figure(position) and draw(scene). */

const MOST_FIGURES = 200;

/** Children that are strings stay text, whatever they hold. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** A canvas's context, in CSS pixels yet sharp on a dense screen. */
function sharpContext(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** For problems whose states are shown one by one, each as a small figure. */
class FigureStage {
  constructor(run, host) {
    this.run = run;
    this.host = host;
  }

  draw({ current, route, neighbors, path }) {
    const position = path?.at(-1) ?? this.run.identities[current?.state];
    const large = position === undefined ? null : this.figure(position, true);
    large?.classList.add("large");
    const shown = route.slice(-30);
    const routeTitle = shown.length < route.length ? "The end of the route here" : "The route here";
    this.host.replaceChildren(
      large ?? "",
      ...this.row("Its neighbours, as created", neighbors.slice(0, MOST_FIGURES)),
      ...this.row(routeTitle, route.length > 1 ? shown : []),
    );
  }

  row(title, sightings, className = "") {
    if (!sightings.length) return [];
    const figures = sightings.map((seen) => this.figure(this.run.identities[seen.state]));
    return [element("p", "faint", title), element("div", `row ${className}`, ...figures)];
  }
}

class LadderStage extends FigureStage {
  draw(scene) {
    super.draw(scene);
    if (!scene.current) return;
    this.host.append(
      ...this.row("Next on the frontier", scene.frontier.slice(0, 30), "frontier"),
      ...this.row("Visited most recently", scene.visited.slice(-30).reverse(), "visited"),
    );
  }

  name(identity) {
    return identity;
  }

  /** The letters that already match the goal stand out. */
  figure(word) {
    const goal = this.run.problem.goal;
    const mark = (letter, at) => (letter === goal[at] ? element("b", "", letter) : letter);
    return element("span", "word", ...[...word].map(mark));
  }
}

class PuzzleStage extends FigureStage {
  name(identity) {
    return identity.replace(/^(\d{3})(\d{3})(\d{3})$/, "$1 $2 $3");
  }

  figure(board) {
    if (!/^\d{9}$/.test(board)) return element("span", "word", board);
    const look = (tile, square) => (tile === "0" ? "blank" : Number(tile) === square ? "home" : "");
    const tiles = [...board].map((tile, square) => element("span", look(tile, square), tile));
    return element("div", "board", ...tiles);
  }
}

/** For a course's own problem, whose rules draw each state as text. */
class TextStage extends FigureStage {
  name(identity) {
    return identity;
  }

  /** A row of large drawings, such as whole mazes, would bury the one that matters. */
  figure(position, isLarge = false) {
    const drawing = Object.hasOwn(this.run.problem.drawings, position) && this.run.problem.drawings[position];
    const isShown = drawing && (isLarge || drawing.length <= 40);
    return isShown ? element("pre", "drawing", drawing) : element("span", "word", position);
  }
}

class MazeStage {
  constructor(run, host) {
    this.host = host;
    this.rows = run.problem.rows;
    this.digits = run.identities.map(MazeStage.goalDigits);
    this.cells = run.identities.map(MazeStage.cellOf);
    this.goals = this.cellsMarked(".");
    this.walls = this.cellsMarked("%");
    this.start = this.cellsMarked("P")[0];
    this.canvas = element("canvas", "");
    const keys = { visited: "visited", frontier: "frontier", accent: "route", goal: "goal" };
    const legend = Object.entries(keys).map(([color, label]) => {
      const swatch = element("i", "");
      swatch.style.background = themeColor(color);
      return element("span", "", swatch, label);
    });
    if (this.goals.length > 1) legend.push("Only states with the same goals left are shaded.");
    host.append(this.canvas, element("p", "legend faint", ...legend));
  }

  static cellOf(identity) {
    return /^\((-?\d+), (-?\d+)\)/.exec(identity)?.slice(1).map(Number);
  }

  /** In a maze with many goals, an identity ends in a digit for each: 1 while it is left. */
  static goalDigits(identity) {
    return /\) ([01]+)$/.exec(identity)?.[1];
  }

  cellsMarked(wanted) {
    const inRow = (marks, row) => [...marks].flatMap((mark, col) => (mark === wanted ? [[row, col]] : []));
    return this.rows.flatMap(inRow);
  }

  name(identity) {
    const digits = MazeStage.goalDigits(identity);
    return digits ? identity.replace(/ [01]+$/, ` ${digits.replaceAll("0", "").length} left`) : identity;
  }

  figure(position) {
    return element("span", "word faint", position);
  }

  draw({ current, route, frontier, visited, path }) {
    const context = this.blankMaze();
    const cellsOf = (sightings) => sightings.map((seen) => this.cells[seen.state]).filter(Boolean);
    // All the states of a maze with many goals would soon cover every cell.
    const digits = current && this.digits[current.state];
    const isAlike = (seen) => this.goals.length === 1 || this.digits[seen.state] === digits;
    this.fill(context, cellsOf(visited.filter(isAlike)), "visited", 0);
    this.fill(context, cellsOf(frontier.filter(isAlike)), "frontier", 0.14);
    const trail = path ? path.map(MazeStage.cellOf).filter(Boolean) : cellsOf(route);
    this.stroke(context, trail);
    const walked = new Set(trail.map(String));
    this.goals.forEach((goal, index) => {
      this.diamond(context, goal, digits ? digits[index] === "1" : !walked.has(String(goal)));
    });
    this.disc(context, this.start, 0.26, "#fff", themeColor("accent"));
    if (current && trail.length) this.disc(context, trail.at(-1), 0.4, themeColor("accent"), "#fff");
  }

  /** A context on which a cell is one unit across, with the walls drawn. */
  blankMaze() {
    const [height, width] = [this.rows.length, this.rows[0].length];
    const fit = Math.min(44, this.host.clientWidth / width, Math.max(320, innerHeight - 400) / height);
    const scale = Math.max(1, Math.floor(fit));
    this.canvas.style.width = `${width * scale}px`;
    const context = sharpContext(this.canvas, width * scale, height * scale);
    context.scale(scale, scale);
    this.fill(context, this.walls, "wall", 0);
    return context;
  }

  fill(context, cells, color, inset) {
    const width = this.rows[0].length;
    const isDone = new Uint8Array(this.rows.length * width); // Many states may share a cell.
    context.fillStyle = themeColor(color);
    for (const [row, col] of cells) {
      if (isDone[row * width + col]) continue;
      isDone[row * width + col] = 1;
      context.fillRect(col + inset, row + inset, 1 - 2 * inset, 1 - 2 * inset);
    }
  }

  stroke(context, cells) {
    Object.assign(context, { lineWidth: 0.24, lineCap: "round", lineJoin: "round" });
    context.strokeStyle = themeColor("accent");
    context.beginPath();
    for (const [row, col] of cells) context.lineTo(col + 0.5, row + 0.5);
    context.stroke();
  }

  /** Solid while the goal is left, hollow once it is reached. */
  diamond(context, [row, col], isLeft) {
    context.beginPath();
    for (const [down, right] of [[0.14, 0.5], [0.5, 0.86], [0.86, 0.5], [0.5, 0.14]]) {
      context.lineTo(col + right, row + down);
    }
    context.closePath();
    this.paint(context, isLeft ? themeColor("goal") : "#fff", themeColor("goal"));
  }

  disc(context, [row, col], radius, inside, edge) {
    context.beginPath();
    context.arc(col + 0.5, row + 0.5, radius, 0, 2 * Math.PI);
    this.paint(context, inside, edge);
  }

  paint(context, fillStyle, strokeStyle) {
    Object.assign(context, { fillStyle, strokeStyle, lineWidth: 0.1 });
    context.fill();
    context.stroke();
  }
}
