/* The student's own code: the lines of the current step, and their variables. */

class CodePanel {
  /** `places` are the lines that the report shows, such as "state.py:44". */
  constructor({ files, steps, raised }, length, places) {
    Object.assign(this, { files, steps, raised, places });
    this.lastStep = Object.keys(steps).map(Number).at(-1); // That in which the run ended.
    this.recorded = Object.keys(steps).map((step) => Math.min(step, length + 1));
    this.tabs = new Map(Object.keys(files).map((file) => [file, element("button", "", file)]));
    this.tabs.forEach((tab, file) => (tab.onclick = () => this.open(file)));
    byId("files").append(...this.tabs.values());
    byId("own").hidden = !this.tabs.size;
  }

  /** It opens at the line that raised, else at the `method`, at the report's lines or at the first. */
  show(step, isResult, method) {
    // A search may return, or crash, in the middle of its last step.
    const shown = isResult && this.lastStep >= step - 1 ? this.lastStep : step;
    const { lines = [], scopes = [] } = this.steps[shown] ?? {};
    this.lines = lines.map(([file, owner, first, last, times, turns]) => ({ file, owner, first, last, times, turns }));
    this.wanted = this.lines.find(({ owner }) => owner.endsWith(`.${method}`));
    this.wanted ??= this.lines.find(({ file, first }) => `${file}:${first}` === this.places[0]);
    this.crash = shown === this.lastStep ? this.raised : null;
    byId("code-remark").textContent = shown in this.steps ? "" : this.whyNone(step);
    const ran = [...this.tabs.keys()].filter((file) => this.lines.some((line) => line.file === file));
    this.tabs.forEach((tab, file) => tab.classList.toggle("ran", ran.includes(file)));
    const first = (this.crash ?? this.wanted)?.file ?? (ran.includes(this.file) ? this.file : this.lines[0]?.file ?? this.file);
    if (this.tabs.size) this.open(this.tabs.has(first) ? first : [...this.tabs.keys()][0]);
    this.showVariables(scopes);
  }

  /** The last of the steps that ran the most of the report's lines. */
  get reportedStep() {
    const score = (step) => this.steps[step].lines.filter(([file, , line]) => this.places.includes(`${file}:${line}`)).length;
    const step = Object.keys(this.steps).sort((one, other) => score(one) - score(other)).at(-1);
    return step && Number(step);
  }

  whyNone(step) {
    if (!step || !this.recorded.length) return "None of your functions ran in this step.";
    const near = this.recorded.reduce((best, at) => (Math.abs(at - step) < Math.abs(best - step) ? at : best));
    return `The lines of this step were not recorded. The nearest step that has them is ${count(near)}.`;
  }

  open(file) {
    const box = byId("source");
    if (file !== this.file) {
      this.file = file;
      this.rows = this.files[file].map((text, at) => {
        const row = element("div", "", element("i", "", at + 1), element("code", "", text));
        row.style.setProperty("--indent", `${Math.min(/^ */.exec(text)[0].length, 24) + 4}ch`);
        return row;
      });
      box.replaceChildren(...this.rows);
      this.tabs.forEach((tab, name) => tab.setAttribute("aria-pressed", name === file));
    }
    for (const note of box.querySelectorAll("samp")) note.remove();
    for (const row of box.querySelectorAll(".ran")) row.className = "";

    const lines = this.lines.filter((line) => line.file === file);
    for (const { first, last, times, turns } of lines) {
      for (const row of this.rows.slice(first - 1, last)) row.className = "ran";
      const more = times > turns.length && times > 1 ? [`${turns.length ? "… " : ""}${count(times)} times`] : [];
      const notes = [...turns, ...more].map((turn) => element("span", "", turn));
      if (notes.length) this.rows[last - 1]?.append(element("samp", "", ...notes));
    }
    const crashed = this.crash?.file === file && this.rows[this.crash.line - 1];
    if (crashed) {
      crashed.className = "ran crashed";
      crashed.append(element("samp", "", element("span", "", `${this.crash.error} was raised here.`)));
    }
    const { owner } = this.wanted?.file === file ? this.wanted : lines[0] ?? {};
    const top = Math.min(...lines.filter((line) => line.owner === owner).map((line) => line.first));
    this.scrollTo(crashed || this.rows[top - 1], crashed ? 0.5 : 0.1);
  }

  /** The page itself must not move, nor the code while the row is well in view. */
  scrollTo(row, share) {
    const box = byId("source");
    const top = row?.offsetTop - box.scrollTop;
    if (row && (top < 0 || top > (share + 0.3) * box.clientHeight)) box.scrollTop = row.offsetTop - share * box.clientHeight;
  }

  showVariables(scopes) {
    const tables = [...scopes].reverse().map(([name, variables]) => {
      const shown = variables.filter(([, text]) => !/^<(a function|a class|_\w+)>$/.test(text)); // Such as the game.
      const rows = shown.map((cells) => element("tr", "", ...cells.map((text) => element("td", "", text))));
      return element("table", "", element("caption", "", `in ${name}`), ...rows);
    });
    byId("variables").hidden = !tables.length;
    byId("variables").querySelector(".list").replaceChildren(...tables);
  }
}

/** The view of a test that runs no search: each step is a call of the student's code. */
class CallsView {
  outcome = "Finished";

  constructor(run) {
    this.calls = run.steps;
    this.length = run.steps.length;
    byId("stage").append(element("pre", "report", run.report));
  }

  show(step) {
    const [name, given] = this.calls[step - 1] ?? [];
    return name ? { doing: "Calling", name, remark: given && `It is given ${given}.` } : {};
  }
}
