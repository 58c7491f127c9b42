/* A stage draws one kind of problem. It has rename(text), figure(position) and draw(scene). */

const MOST_FIGURES = 200;

const byId = (id) => document.getElementById(id);

/** Children that are strings stay text, whatever they hold. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const count = (number) => number.toLocaleString("en");
const amount = (value) => (Number.isFinite(value) ? String(Number(value.toFixed(3))) : "?");

/** `keys` gives the meaning of each colour. */
function legend(keys, ...notes) {
  const entries = Object.entries(keys).map(([color, label]) => {
    const swatch = element("i", "");
    swatch.style.background = `var(--${color})`;
    return element("span", "", swatch, label);
  });
  return element("p", "legend faint", ...entries, ...notes.map((note) => element("span", "", note)));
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

  /** The text, with each identity in it written as the page names that state. */
  rename(text) {
    return text;
  }

  draw({ current, route, neighbors, path }) {
    const position = path?.at(-1) ?? this.run.identities[current?.state];
    const large = position === undefined ? null : this.figure(position, true);
    large?.classList.add("large");
    const shown = route.slice(-30);
    const routeTitle = shown.length < route.length || current?.isRouteUnsure ? "The end of the route here" : "The route here";
    this.host.replaceChildren(
      large ?? "",
      ...this.row("Its neighbours, as created", neighbors.slice(0, MOST_FIGURES)),
      ...this.row(routeTitle, route.length > 1 ? shown : [], "route"),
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
      ...this.row("Should be waiting", scene.frontier.slice(0, 30), "frontier"),
      ...this.row("Visited most recently", scene.visited.slice(-30).reverse(), "visited"),
    );
  }

  /** The letters that already match the goal stand out. */
  figure(word) {
    const goal = this.run.problem.goal ?? "";
    const mark = (letter, at) => (letter === goal[at] ? element("b", "", letter) : letter);
    return element("span", "word", ...[...word].map(mark));
  }
}

/** A board is nine digits, or its numbers with spaces between them. */
class PuzzleStage extends FigureStage {
  static tilesOf(board) {
    return board.split(board.includes(" ") ? " " : "");
  }

  rename(text) {
    return text.replace(/\b(\d{3})(\d{3})(\d{3})\b/g, "$1/$2/$3");
  }

  figure(board) {
    const [tiles, goal] = [board, this.run.problem.goal ?? "012345678"].map(PuzzleStage.tilesOf);
    if (tiles.length !== goal.length || tiles.some(isNaN)) return element("span", "word", board);
    const look = (tile, square) => (tile === "0" ? "blank" : tile === goal[square] ? "home" : "");
    const figure = element("div", "board", ...tiles.map((tile, square) => element("span", look(tile, square), tile)));
    figure.style.gridTemplateColumns = `repeat(${Math.sqrt(goal.length)}, 1.6em)`;
    return figure;
  }
}

/** For a course's own problem, whose rules draw each state as text. */
class TextStage extends FigureStage {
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
    this.isDug = run.problem.digging; // Then rock must still show around a shaded cell.
    this.digits = run.identities.map(MazeStage.goalDigits);
    this.cells = run.identities.map(MazeStage.cellOf);
    this.goals = this.cellsMarked(".");
    this.walls = this.cellsMarked("%");
    this.start = this.cellsMarked("P")[0];
    this.canvas = element("canvas", "");
    const keys = { visited: "visited", frontier: "should be waiting", accent: "route", goal: "goal" };
    const notes = ["The ring is the start."];
    this.hasLayers = this.digits.some(Boolean) && this.goals.length > 1;
    if (this.hasLayers) notes.push("[ ] lists the goals left. Only states with the same goals left are shaded.");
    host.append(this.canvas, legend(keys, ...notes));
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

  /** A, B, ..., Z, A2, B2, ... */
  static goalName(index) {
    return String.fromCharCode(65 + (index % 26)) + (index < 26 ? "" : Math.floor(index / 26) + 1);
  }

  rename(text) {
    const names = (digits) => [...digits].map((digit, at) => (digit === "1" ? MazeStage.goalName(at) : ""));
    const identity = new RegExp(`(\\(-?\\d+, -?\\d+\\)) ([01]{${this.goals.length}})\\b`, "g");
    return text.replace(identity, (_, cell, digits) => `${cell} [${names(digits).join("")}]`);
  }

  figure(position) {
    return element("span", "word faint", position);
  }

  draw({ current, route, frontier, visited, path }) {
    const context = this.blankMaze();
    const cellsOf = (sightings) => sightings.map((seen) => this.cells[seen.state]).filter(Boolean);
    // All the states of a maze with many goals would soon cover every cell.
    const digits = current && this.digits[current.state];
    const isAlike = (seen) => !this.hasLayers || this.digits[seen.state] === digits;
    this.fill(context, cellsOf(visited.filter(isAlike)), "visited", this.isDug ? 0.14 : 0);
    this.fill(context, cellsOf(frontier.filter(isAlike)), "frontier", 0.14);
    const trail = path ? path.map(MazeStage.cellOf).filter(Boolean) : cellsOf(route);
    this.stroke(context, trail);
    const walked = new Set(trail.map(String));
    const [accent, card] = ["accent", "card"].map(themeColor);
    this.goals.forEach((goal, index) => {
      const isLeft = digits ? digits[index] === "1" : !walked.has(String(goal));
      this.diamond(context, goal, isLeft);
      if (this.hasLayers) this.write(context, goal, MazeStage.goalName(index), 0.6, isLeft ? "card" : "goal");
    });
    this.disc(context, this.start, 0.26, card, accent);
    if (current && trail.length) this.disc(context, trail.at(-1), 0.4, accent, card);
  }

  /** A context on which a cell is one unit across, with the walls and the numbers drawn. */
  blankMaze() {
    const [height, width] = [this.rows.length, this.rows[0].length];
    const margin = 22;
    const margins = margin + 10; // The last numbers may reach past the last cell.
    const room = [this.host.clientWidth - margins, Math.max(320, innerHeight - 420)];
    const scale = Math.max(1, Math.floor(Math.min(44, room[0] / width, room[1] / height)));
    this.canvas.style.width = `${margins + width * scale}px`;
    const context = sharpContext(this.canvas, margins + width * scale, margins + height * scale);
    context.translate(margin, margin);
    context.scale(scale, scale);
    this.fill(context, this.walls, "wall", 0);
    const stride = [1, 2, 5, 10, 20].find((cells) => cells * scale >= 18);
    const outside = -0.5 - margin / 2 / scale;
    for (let at = 0; at < height; at += stride) this.write(context, [at, outside], at, 11 / scale, "faint");
    for (let at = 0; at < width; at += stride) this.write(context, [outside, at], at, 11 / scale, "faint");
    return context;
  }

  /** `size` is in cells. Browsers draw a font of less than a pixel badly, even when it is scaled. */
  write(context, [row, col], text, size, color) {
    context.save();
    context.translate(col + 0.5, row + 0.5);
    context.scale(size / 20, size / 20);
    Object.assign(context, { font: "600 20px sans-serif", textAlign: "center", fillStyle: themeColor(color) });
    context.fillText(text, 0, 7);
    context.restore();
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
    for (const [down, right] of [[0.02, 0.5], [0.5, 0.98], [0.98, 0.5], [0.5, 0.02]]) {
      context.lineTo(col + right, row + down);
    }
    context.closePath();
    this.paint(context, themeColor(isLeft ? "goal" : "card"), themeColor("goal"));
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
