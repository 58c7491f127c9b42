// The class report's searches and sorting. Back returns to them as they were left.

// Letters that are no plain letter with an accent, so that Unicode does not take them apart.
const SPELLINGS = {
  "\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u00f0": "d", "\u0127": "h", "\u0131": "i",
  "\u00e6": "ae", "\u0153": "oe", "\u00df": "ss", "\u00fe": "th",
};
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\p{M},'\u2019]/gu, "")
    .replace(/[^ -~]/g, (letter) => SPELLINGS[letter] ?? letter);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Each search box filters the items of its section. Those that match by name or id come first.
const orders = new Map();
for (const box of all("input[data-among]")) {
  const items = all(box.dataset.among, box.closest("section"));
  const texts = new Map(items.map((item) => {
    const shown = item.querySelector("summary") ?? item;
    const also = item.dataset.also ?? "";
    const who = (item.querySelector(".who") ?? shown).textContent;
    return [item, { who: plain(`${who} ${also}`), whole: plain(`${shown.textContent} ${also}`) }];
  }));
  orders.set(box, items);
  box.addEventListener("input", () => {
    const words = plain(box.value).split(/\s+/);
    const matches = (item, field) => words.every((word) => texts.get(item)[field].includes(word));
    items.forEach((item) => (item.hidden = !matches(item, "whole")));
    if (items[0]?.matches("tr")) {
      const ranked = [...items].sort((a, b) => matches(b, "who") - matches(a, "who"));
      items[0].parentNode.append(...ranked);
      items[0].closest(".rows").scrollTop = 0;
    }
    const found = items.filter((item) => !item.hidden).length;
    box.nextElementSibling.value = box.value ? `${found} of ${items.length}` : "";
  });
}

const headings = all("#everyone th");
const finder = document.querySelector("#everyone input");
const byName = [...orders.get(finder)];
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
let sorting = null;

function sortBy(column, sign) {
  sorting = [column, sign];
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = headings[column].matches(".number") ? (a, b) => a - b : byText;
  const cells = byName.map((row) => [row.cells[column].textContent, row]);
  cells.sort(([a], [b]) => !a - !b || sign * compare(a, b)); // Blank cells go last.
  orders.get(finder).splice(0, Infinity, ...cells.map(([, row]) => row));
  finder.dispatchEvent(new Event("input"));
}
headings.forEach((heading, column) =>
  heading.addEventListener("click", () => sortBy(column, heading.ariaSort === "ascending" ? -1 : 1))
);

// A link that gets the focus is scrolled to below the header, which stays in view.
const tables = all(".rows");
for (const table of tables) {
  const head = table.querySelector("thead");
  new ResizeObserver(() => (table.style.scrollPaddingTop = `${head.offsetHeight + 4}px`)).observe(head);
}

const boxes = all("input[type=search]");
const folds = all("details");
const links = all("a");
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || link.getAttribute("href").startsWith("#")) return;
  history.replaceState({
    searches: boxes.map((box) => box.value),
    sorting,
    open: folds.map((fold) => fold.open),
    scrolled: tables.map((table) => table.scrollTop),
    link: links.indexOf(link),
    place: scrollY,
  }, "");
});

// This runs after the browser has restored what it remembers itself.
addEventListener("pageshow", (event) => {
  const left = history.state;
  if (!left || event.persisted) return;
  history.replaceState(null, "");
  boxes.forEach((box, at) => {
    box.value = left.searches[at] ?? "";
    box.dispatchEvent(new Event("input"));
  });
  if (left.sorting) sortBy(...left.sorting);
  folds.forEach((fold, at) => (fold.open = left.open[at]));
  tables.forEach((table, at) => (table.scrollTop = left.scrolled[at]));
  links[left.link]?.focus({ preventScroll: true });
  scrollTo(0, left.place);
});
