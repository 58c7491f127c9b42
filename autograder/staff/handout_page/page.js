"use strict";

/* Gives each run a player, and opens and closes what folds. Without this, all is open. */

const [beforeRun, afterRun] = JSON.parse(document.querySelector("script#player-page").textContent);
const contents = document.querySelector("nav details");
const isNarrow = matchMedia("screen and (max-width: 999px)");

// The player takes a whole page for itself, with its ids and its keys, so each has a frame.
for (const figure of document.querySelectorAll("figure.run")) {
  const frame = document.createElement("iframe");
  frame.title = `A run of ${figure.dataset.function} to step through`;
  frame.srcdoc = beforeRun + figure.dataset.run + afterRun;
  figure.prepend(frame);
  figure.querySelector("details").open = false;
}

for (const tests of document.querySelectorAll("details.tests")) tests.open = false;

// The frames find their heights after the browser has gone to the place in the address.
let place = location.hash && document.getElementById(decodeURIComponent(location.hash.slice(1)));
for (const type of ["wheel", "pointerdown", "keydown", "blur", "hashchange"]) addEventListener(type, () => (place = null));
setTimeout(() => (place = null), 3000);

addEventListener("message", ({ source, data }) => {
  const frame = [...document.querySelectorAll("figure.run iframe")].find((each) => each.contentWindow === source);
  if (!frame) return;
  frame.style.height = `${data.height}px`;
  if (place) place.scrollIntoView();
});

const foldContents = () => (contents.open = !isNarrow.matches);
foldContents();
isNarrow.addEventListener("change", foldContents);
contents.querySelector("ul").addEventListener("click", foldContents);

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
