// Presents a knockout scene by scene. The address names the scene, so a reload keeps the place.
"use strict";

const { show: given, revealAt, csrf } = document.body.dataset;
const show = JSON.parse(given);
const FRAME_MS = 650;
const LEVELS = 3; // the most stages shown at once: with up to four ties in one, they fit in large type
const TROUBLES = {
  round: "The deciding round could not be fetched. Go back to try again, or onward to the result.",
  site: "The public site is not following the show. Reload this page, and sign in again if need be.",
};

const isBye = (tie) => tie.sides.length === 1;
const tieAt = (number) => show.ties[number - 1];
const final = show.ties.find((tie) => tie.bracket === "final");
const scenes = listScenes();
let current = 0;
let revealed = show.revealed;
let playing = null;

/** For a visitor, the show ends before the first tie that is not revealed. */
function listScenes() {
  const listed = [{ id: "start", draw: drawField }];
  for (const tie of show.ties.filter((it) => !isBye(it))) {
    listed.push({ id: `tie-${tie.number}`, tie, draw: () => drawBracket(tie, tie.number - 1) });
    if (!tie.winner) return listed;
    if (tie.round) listed.push({ id: `round-${tie.number}`, tie, draw: () => playRound(tie) });
    listed.push({ id: `result-${tie.number}`, tie, tells: tie, draw: () => drawBracket(tie, tie.number) });
  }
  return [...listed, { id: "winner", tells: show.ties.at(-1), draw: drawPodium }];
}

const named = (name) => element("b", "name fit", name);

/** Shrinks each text until it fits its room, since any cut could make two names alike. */
function fitTexts(texts = document.querySelectorAll(".fit")) {
  for (const text of texts) {
    text.style.setProperty("--fit", 1);
    const style = getComputedStyle(text);
    const room = parseFloat(style.fontSize) * style.getPropertyValue("--tall");
    for (let size = 1; size > 0.2; size *= 0.93) {
      text.style.setProperty("--fit", size);
      text.classList.toggle("small", size < 0.5);
      if (text.scrollWidth <= text.clientWidth + 1 && text.offsetHeight <= room) break;
    }
  }
}

function setScene(kind, title, ...parts) {
  byId("scene").className = kind;
  byId("scene").replaceChildren(element("h1", "", ...title), ...parts);
  fitTexts();
}

const titleOf = (tie) => [tie.stage, element("small", "", show.name)];

function drawField() {
  const seeded = show.ties.flatMap((tie) => tie.sides).filter((side) => !side.winner_of && !side.loser_of);
  const items = seeded
    .sort((one, other) => one.seed - other.seed)
    .map((side) => element("li", "side", element("small", "", side.seed), named(side.bot)));
  const list = element("ol", "", ...items);
  const columns = Math.ceil(items.length / 8) + Number(items.length > 4 && items.length <= 8);
  list.style.setProperty("--rows", Math.ceil(items.length / columns));
  list.style.setProperty("--columns", columns);
  const keys = "Space or → goes on · ← goes back · P pauses a round · F fills the screen";
  const warning = revealAt && revealed < show.ties.length ? "Each result becomes public as you show it." : "";
  setScene("field", [named(show.name)], list, element("div", "keys", element("p", "", warning), keys));
}

// The bracket

/** A tie's card, which shows only what follows from the ties up to number `last`. */
function tieCard(tie, last) {
  const isShown = (number) => number <= last || isBye(tieAt(number));
  const isDecided = tie.number <= last && !isBye(tie);
  const sides = tie.sides.map((side) => {
    const source = side.winner_of ?? side.loser_of;
    if (source && !isShown(source)) {
      return element("div", "side open", element("span", "", `${side.winner_of ? "Winner" : "Loser"} of tie ${source}`));
    }
    const fate = isDecided ? (side.bot === tie.winner ? "won" : "lost") : "";
    const score = element("span", "score", isDecided ? side.series_won : "");
    return element("div", `side ${fate}`, element("small", "", side.seed), named(side.bot), score);
  });
  const how = isDecided && tie.decided_by !== "series" ? ` · by ${tie.decided_by}` : "";
  const label = isBye(tie) ? "Bye" : `${tie.number} · ${tie.stage}${how}`;
  return element("div", "tie", element("h2", "", label), ...sides);
}

/** The part of the bracket around a tie: each tie with its column and row, and the lines between. */
function partAround(tie) {
  const nextOf = (it) => it !== final && show.ties.find((later) => later.sides.some((side) => side.winner_of === it.number));
  let root = tie.bracket === "third place" ? final : tie;
  for (let level = 1; level < LEVELS; level++) root = nextOf(root) || root;
  const part = { places: [], lines: [], rows: 0 };
  const place = (it, depth) => {
    const feeders = depth + 1 < LEVELS ? it.sides.map((side) => tieAt(side.winner_of)).filter(Boolean) : [];
    const fed = feeders.map((feeder) => place(feeder, depth + 1));
    const row = fed.length ? (fed[0].row + fed.at(-1).row) / 2 : part.rows++;
    const own = { tie: it, depth, row };
    part.places.push(own);
    part.lines.push(...fed.map((from) => [from, own]));
    return own;
  };
  const top = place(root, 0);
  const third = root === final && show.ties.find((it) => it.bracket === "third place");
  if (third) part.places.push({ tie: third, depth: 0, row: top.row + Math.max(1, top.row) });
  return part;
}

function drawBracket(tie, last) {
  const { places, lines } = partAround(tie);
  const [columns, rows] = ["depth", "row"].map((key) => 1 + Math.max(...places.map((it) => it[key])));
  const across = ({ depth }) => (100 * (columns - depth - 0.5)) / columns;
  const down = ({ row }) => (100 * (row + 0.5)) / rows;
  const paths = lines.map(([from, to]) => {
    const d = `M${across(from)} ${down(from)} H${(across(from) + across(to)) / 2} V${down(to)} H${across(to)}`;
    return shape("path", { d, class: from.tie.number <= last ? "taken" : "" });
  });
  const cards = places.map((place) => {
    const card = tieCard(place.tie, last);
    card.classList.toggle("current", place.tie === tie);
    Object.assign(card.style, { left: `${across(place)}%`, top: `${down(place)}%` });
    return card;
  });
  const tree = element("div", "tree", drawing(...paths), ...cards);
  tree.style.setProperty("--columns", columns);
  tree.style.setProperty("--rows", rows);
  setScene("bracket", titleOf(tie), tree, tie.number <= last ? verdict(tie) : faceOff(tie));
}

const drawing = (...shapes) => shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...shapes);

function faceOff({ sides: [one, other], winner }) {
  const wait = winner ? "" : element("p", "", "The result is not revealed yet.");
  return element("div", "banner", element("div", "", named(one.bot), element("i", "", "v"), named(other.bot)), wait);
}

function verdict({ winner, explanation }) {
  const headline = element("div", "", named(winner), element("i", "", "wins"));
  return element("div", "banner verdict", headline, element("p", "fit", explanation));
}

function drawPodium() {
  const alone = show.places.filter((it) => show.places.every((other) => other === it || other.place !== it.place));
  const steps = alone.filter(({ place }) => place === 2 || place === 3);
  const others = steps.map(({ place, bot }) => element("div", "side", element("small", `medal-${place}`, place), named(bot)));
  const champion = element("div", "champion", element("p", "", "The winner is"), named(show.winner));
  setScene("podium", [named(show.name)], champion, element("div", "runners-up", ...others));
}

// The deciding round

/** A static report holds the round itself, and the site its address. */
function roundOf(tie) {
  if (typeof tie.round !== "string") return tie.round;
  return (tie.fetching ??= fetchAnswer(tie.round).catch(() => (tie.fetching = null)));
}

/** Returns the graph, and a function that draws it as far as a move. A line leans to the likelier winner's name. */
function chanceGraph({ names, chances, frames }) {
  const lastMove = Math.max(frames.at(-1).move, 1);
  const lines = names.map((_, seat) => shape("polyline", { class: `seat-${seat}` }));
  const figures = names.map(() => element("span", "score"));
  const [near, far] = names.map((name, seat) => element("div", `side seat-${seat}`, named(name), figures[seat]));
  const plot = drawing(shape("path", { d: "M0 50 H100" }), ...lines);
  const drawTo = (shown) =>
    chances.forEach((points, seat) => {
      const past = points.filter(([move]) => move <= shown);
      const now = past.at(-1)[1];
      const down = (chance) => 100 * (seat ? 1 - chance : chance);
      const placed = [...past, [shown, now]].map(([move, chance]) => [(100 * move) / lastMove, down(chance)]);
      lines[seat].setAttribute("points", placed.join(" "));
      figures[seat].textContent = `${Math.round(100 * now)}%`;
    });
  return [element("div", "graph", far, plot, near, element("p", "", "Chance of winning, by what each knew")), drawTo];
}

async function playRound(tie) {
  const own = (playing = { isPaused: false });
  const figure = element("figure", "", element("div", "felt"), element("figcaption", "fit", "Dealing…"));
  figure.setAttribute("aria-live", "off");
  setScene("round", [`${tie.stage}: the deciding round`, element("small", "", show.name)], figure);
  const round = await roundOf(tie);
  if (playing !== own) return;
  if (!round) return figure.lastChild.replaceChildren(TROUBLES.round);
  const table = new CardTable(figure, round.names);
  const [graph, drawTo] = chanceGraph(round);
  figure.after(graph);
  fitTexts();
  for (const frame of round.frames) {
    table.draw(frame);
    drawTo(frame.move);
    fitTexts([table.caption]);
    do await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    while (own.isPaused && playing === own);
    if (playing !== own) return;
  }
  figure.append(verdict(tie));
  fitTexts();
  tellTheSite(tie);
}

// Moving through the show

/** Reveals the ties up to this one to the public. If that fails the show goes on, and the next result makes up for it. */
async function tellTheSite({ number }) {
  if (!revealAt || number <= revealed) return;
  const request = { method: "POST", headers: { "x-csrf": csrf }, body: new URLSearchParams({ tie: number }) };
  const answer = await fetch(revealAt, request).catch(() => null);
  if (answer?.status === 204) revealed = Math.max(revealed, number);
  byId("trouble").textContent = revealed < number ? TROUBLES.site : "";
}

function goTo(wanted) {
  if (wanted >= scenes.length && !show.winner) return location.reload(); // more may be revealed by now
  if (!scenes[wanted]) return;
  const scene = scenes[(current = wanted)];
  playing = null;
  history.replaceState(null, "", `#${scene.id}`);
  scene.draw();
  if (scene.tells) tellTheSite(scene.tells);
  // The server works out a round's chances when it is first asked for, so that is done ahead.
  for (const { tie } of scenes.slice(current, current + 6)) if (tie?.round) roundOf(tie);
}

/** The scene that the address names, unless that is past a secret result. Otherwise a show under way goes on. */
function firstScene() {
  const asked = scenes.findIndex(({ id }) => `#${id}` === location.hash);
  const secret = scenes.findIndex(({ tells }) => tells?.number > revealed);
  if (asked >= 0 && (secret < 0 || asked < secret)) return asked;
  const isOver = show.winner && secret < 0;
  return isOver ? 0 : Math.max(0, scenes.findLastIndex(({ tells }) => tells?.number <= revealed));
}

const onward = () => goTo(current + 1);
const back = () => goTo(current - 1);
// By the key's place, so that any keyboard layout will do.
const KEYS = {
  ...Object.fromEntries(["Space", "ArrowRight", "ArrowDown", "PageDown"].map((key) => [key, onward])),
  ...Object.fromEntries(["ArrowLeft", "ArrowUp", "PageUp"].map((key) => [key, back])),
  KeyP: () => playing && (playing.isPaused = !playing.isPaused),
  KeyF: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};

document.addEventListener("keydown", (event) => {
  if (!KEYS[event.code] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) KEYS[event.code](); // a key that is held down must not run through the results
});
for (const [id, move] of Object.entries({ onward, back })) {
  byId(id).addEventListener("click", () => {
    byId(id).blur(); // or Space would press it too
    move();
  });
}
addEventListener("resize", () => fitTexts());
goTo(firstScene());
