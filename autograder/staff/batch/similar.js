// The section on similar work. A class can have thousands of pairs, so each is drawn only when it
// is asked for. side_by_side.py describes the data. `plain` comes from report.js.
addEventListener("DOMContentLoaded", () => {
  const AT_A_TIME = 20;
  const NAMES_OF_A_GROUP = 4;
  const SAME_WAY = "Both fail in the same unusual way";
  const byId = (id) => document.getElementById(`similar-${id}`);
  const { groups, failures } = JSON.parse(byId("data").textContent);
  const authors = [...byId("authors").content.children];
  const words = authors.map((author) => plain(`${author.textContent} ${author.dataset.also ?? ""}`));
  const box = document.querySelector("#similar input");

  // What is open, and how long each list has been made, for Back to return to.
  const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const saved = isBack && JSON.parse(sessionStorage.getItem(`similar ${location.pathname}`));
  const state = saved || { open: {}, shown: {} };
  addEventListener("pagehide", () =>
    sessionStorage.setItem(`similar ${location.pathname}`, JSON.stringify(state))
  );

  function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  }
  const linked = (author) => authors[author].cloneNode(true);

  function fold(key, className, heading, contents) {
    const details = make("details", className, make("summary", "", ...heading));
    let isFilled = false;
    async function fill() {
      if (!details.open || isFilled) return;
      isFilled = true;
      details.append(...(await contents()));
    }
    details.open = Boolean(state.open[key]);
    details.addEventListener("toggle", () => {
      state.open[key] = details.open;
      fill();
    });
    fill();
    return details;
  }

  function list(key, items, draw) {
    const shown = state.shown[key] ?? AT_A_TIME;
    const element = make("div", "", ...items.slice(0, shown).map(draw));
    if (items.length > shown) {
      const more = make("button", "", `Show more (${items.length - shown} left)`);
      more.addEventListener("click", () => {
        state.shown[key] = shown + AT_A_TIME;
        const longer = list(key, items, draw);
        element.replaceWith(longer);
        longer.children[shown].querySelector("summary").focus();
      });
      element.append(more);
    }
    return element;
  }

  let unpacked;
  async function unpack() {
    const bytes = Uint8Array.from(atob(byId("code").textContent), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const lines = (await new Response(stream).text()).trimEnd().split("\n");
    const views = lines.map((line) => JSON.parse(line));
    return { views, works: views.flatMap((view) => view.new) };
  }

  function excerpt(author, work, marks, at) {
    const [name, statements] = work[at];
    const before = work.slice(0, at).reduce((count, [, others]) => count + others.length, 0);
    const code = make("pre");
    let last = Infinity;
    statements.forEach((lines, place) => {
      for (const [number, text] of lines) {
        if (number > last + 1) code.append(make("div", "faint", "   \u22ee"));
        const shown = marks[before + place] === "1" ? make("mark", "", text) : text;
        code.append(make("div", "", make("span", "faint", `${number} `.padStart(5)), shown));
        last = number;
      }
    });
    return make("div", "", make("small", "", make("bdi", "", authors[author].textContent), `, ${name}`), code);
  }

  async function sideBySide(pair) {
    const { views, works } = await (unpacked ??= unpack());
    const view = views[pair.view];
    const side = (at, which) => excerpt(pair.who[which], works[view.works[which]], view.marks[which], at);
    const parts = view.functions.map((both) => make("div", "sides", ...both.map(side)));
    if (!parts.length) {
      parts.push(make("p", "", "There is no line to show: what the two share is short, or is also common in the class."));
    }
    if (pair.fail.length) {
      const items = pair.fail.map((failure) => make("li", "", failures[failure]));
      parts.unshift(make("p", "", "Both fail these tests in the same way. Apart from copies of the two, hardly anyone else does."), make("ul", "", ...items));
    }
    return parts;
  }

  function drawPair(pair) {
    const heading = [make("strong", "", pair.alike), " ", linked(pair.who[0]), " and ", linked(pair.who[1])];
    if (pair.fail.length) heading.push(" ", make("span", "same-way", SAME_WAY));
    return fold(`pair ${pair.who}`, "pair", heading, () => sideBySide(pair));
  }

  function drawGroup(pairs) {
    if (pairs.length === 1) return drawPair(pairs[0]);
    const isReference = (author) => authors[author].matches(".reference");
    const members = [...new Set(pairs.flatMap((pair) => pair.who))];
    members.sort((a, b) => isReference(b) - isReference(a));
    const [best, least] = [pairs[0].alike, pairs.at(-1).alike];
    const heading = [make("strong", "", best === least ? best : `${best} to ${least}`)];
    heading.push(` ${pairs.length} pairs in a group of ${members.length}: `);
    members.slice(0, NAMES_OF_A_GROUP).forEach((author, at) => heading.push(at ? ", " : "", linked(author)));
    if (members.length > NAMES_OF_A_GROUP) heading.push(` and ${members.length - NAMES_OF_A_GROUP} more`);
    if (pairs.some((pair) => pair.fail.length)) {
      heading.push(" ", make("span", "same-way", "Some fail in the same unusual way"));
    }
    const key = `group ${pairs[0].who}`;
    return fold(key, "group", heading, () => [list(key, pairs, drawPair)]);
  }

  // A search lists the pairs themselves, so that nobody has to look for one inside a group.
  function draw() {
    const wanted = plain(box.value).split(/\s+/).filter(Boolean);
    const pairs = groups.flat();
    const found = pairs.filter((pair) => {
      const text = pair.who.map((author) => words[author]).join(" ");
      return wanted.every((word) => text.includes(word));
    });
    box.nextElementSibling.value = wanted.length ? `${found.length} of ${pairs.length}` : "";
    byId("list").replaceChildren(
      wanted.length ? list(`found ${wanted}`, found, drawPair) : list("all", groups, drawGroup)
    );
  }
  box.addEventListener("input", draw);
  draw();
});
