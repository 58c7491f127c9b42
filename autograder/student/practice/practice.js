/* Plays the exercises. exercise.py describes their data, which holds every reply. */

const byId = (id) => document.getElementById(id);
const topics = JSON.parse(byId("data").textContent);
const reached = new Map(topics.map((topic) => [topic, 0])); // The number of each topic's exercise.
let topic, exercise, turnNumber, wrongChoices;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const shapes = () => [...byId("figure").querySelectorAll("[data-choice]")];

function showTopic(chosen) {
  topic = chosen;
  [...byId("topics").children].forEach((button, at) => button.setAttribute("aria-pressed", topics[at] === topic));
  byId("rules").replaceChildren(...topic.rules.map((rule) => element("li", {}, rule)));
  byId("buttons").replaceChildren(...topic.buttons.map((text) => element("button", { onclick: () => choose(text) }, text)));
  const keys = Object.entries(topic.legend).map(([look, text]) => element("span", {}, element("i", { className: look }), text));
  byId("legend").replaceChildren(...keys);
  startExercise();
}

function startExercise() {
  exercise = topic.exercises[reached.get(topic)];
  turnNumber = wrongChoices = 0;
  byId("figure").innerHTML = exercise.figure;
  for (const shape of shapes()) {
    shape.setAttribute("tabindex", 0);
    shape.setAttribute("role", "button");
    shape.onclick = () => choose(shape.dataset.choice);
  }
  showTurn();
  reply("", "Choose in the picture.");
}

function showTurn(refused) {
  const turn = exercise.turns[turnNumber]; // There is none after the last.
  for (const shape of shapes()) {
    const look = (turn?.looks ?? exercise.last_looks)[shape.dataset.choice] ?? "";
    const words = [...shape.querySelectorAll("text")].map((text) => text.textContent);
    shape.setAttribute("class", `node ${look} ${shape.dataset.choice === refused ? "refused" : ""}`);
    shape.setAttribute("aria-label", [...words, topic.legend[look]].filter(Boolean).join(", "));
  }
  const soFar = exercise.turns.slice(0, turnNumber).map(({ right }) => right).filter((right) => !topic.buttons.includes(right));
  const place = `Question ${reached.get(topic) + 1} of ${topic.exercises.length}.`;
  const score = wrongChoices ? `${wrongChoices} wrong ${wrongChoices > 1 ? "choices" : "choice"}` : "no wrong choice";
  byId("progress").textContent = soFar.length ? `${place} So far: ${soFar.join(", ")}.` : place;
  byId("question").textContent = turn ? topic.question : `Finished, with ${score}.`;
  byId("hint").textContent = turn?.hint ?? "The search is over.";
  byId("board").classList.toggle("finished", !turn);
  for (const button of byId("buttons").children) button.disabled = !turn;
}

function reply(look, text) {
  Object.assign(byId("reply"), { className: `notice ${look}`, textContent: text });
}

function choose(choice) {
  const turn = exercise.turns[turnNumber];
  if (!turn) return;
  if (choice === turn.right) {
    turnNumber++;
    showTurn();
    reply("good", `Right. ${turn.replies[choice]}`);
    if (turnNumber === exercise.turns.length) byId("next").focus({ preventScroll: true });
  } else {
    wrongChoices++;
    showTurn(choice);
    reply("bad", `No. ${turn.replies[choice]}`);
  }
}

byId("again").onclick = startExercise;
byId("next").onclick = () => {
  const number = (reached.get(topic) + 1) % topic.exercises.length;
  reached.set(topic, number);
  startExercise();
  shapes()[0].focus({ preventScroll: true });
  if (number === 0) reply("", "This is the first question again. For new ones, run: python main.py --practice");
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const all = shapes();
  const focused = all.indexOf(document.activeElement);
  const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const typed = /^[a-z]$/i.test(event.key) && all.find((shape) => shape.dataset.choice === event.key.toUpperCase());
  if (typed) choose(typed.dataset.choice);
  else if (focused >= 0 && move) all.at((focused + move) % all.length).focus();
  else if (focused >= 0 && ["Enter", " "].includes(event.key)) choose(all[focused].dataset.choice);
  else return;
  event.preventDefault();
};

byId("topics").append(...topics.map((each) => element("button", { onclick: () => showTopic(each) }, each.title)));
showTopic(topics[0]);
