// Adds to a replay a graph of a seat's chance of winning, with its costly moves marked.
"use strict";

const givenChances = JSON.parse(document.currentScript.dataset.chances);
const chancesButton = element("button", "quiet", "Show the chance of winning");

/** Places are in percent, so that the graph fills any width and its marks stay round. */
function graphOf({ seat, before, result, remarks: costly }) {
  const across = (move) => `${(100 * move) / Math.max(lastMove, 1)}%`;
  const down = (chance) => `${100 * (1 - chance)}%`;
  const points = [...Object.entries(before), [lastMove, result]];
  const rules = [0, 0.5, 1].flatMap((chance) => [
    shape("line", { class: "rule", x1: 0, x2: "100%", y1: down(chance), y2: down(chance) }),
    shape("text", { x: -10, y: down(chance) }, `${100 * chance}%`),
  ]);
  const lines = points.slice(1).map(([move, chance], at) => {
    const [earlier, was] = points[at];
    return shape("line", { x1: across(earlier), y1: down(was), x2: across(move), y2: down(chance) });
  });
  const marks = Object.entries(costly).map(([move, words]) => {
    const [x, y] = [across(move), down(before[move])];
    const title = shape("title", {}, `Move ${move}: ${withSigns(words)}`);
    const dot = [shape("circle", { cx: x, cy: y, r: 9 }), shape("text", { x, y }, "?")];
    return shape("a", { href: `#move=${move}`, "data-move": move }, title, ...dot);
  });
  const cursor = shape("line", { class: "cursor", y1: 0, y2: "100%" });
  const graph = shape("svg", {}, ...rules, cursor, ...lines, ...marks);
  const caption = element("p", "key");
  graph.addEventListener("click", (event) => {
    event.preventDefault();
    const { left, width } = graph.getBoundingClientRect();
    const pointedAt = Math.round(((event.clientX - left) / width) * lastMove);
    goToMove(Number(event.target.closest("a")?.dataset.move ?? pointedAt));
  });
  stage.addEventListener("moved", ({ detail: shown }) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(shown));
    const [move, chance] = points.findLast(([number]) => number <= shown) ?? points[0];
    const when = shown === lastMove ? "at the end" : `before move ${move}`;
    caption.textContent = `The chance that ${own.names[seat]} wins, by what it knew: ${Math.round(100 * chance)}% ${when}. ? marks a costly move.`;
  });
  return element("div", "chances", graph, caption);
}

chancesButton.addEventListener("click", async () => {
  byId("summary").textContent = "Weighing each move…";
  chancesButton.disabled = true;
  try {
    const seats = Array.isArray(givenChances) ? givenChances : await fetchAnswer(givenChances);
    stage.querySelector(".tables").after(...seats.map(graphOf));
    const costly = Object.assign({}, ...seats.map((it) => it.remarks));
    addRemarks(costly);
    byId("summary").textContent = `Costly moves: ${Object.keys(costly).join(", ") || "none"}.`;
    chancesButton.hidden = true;
    show(step);
  } catch (error) {
    byId("summary").textContent = `There is no graph just now. ${error.message}`;
    chancesButton.disabled = false;
  }
});
byId("summary").before(chancesButton);
