// Steps through a round's frames. The address always names what is shown, so it can be shared.
"use strict";

const stage = byId("replay");
const { rounds, review: givenReview } = JSON.parse(stage.dataset.replay);
const [own] = rounds;
const ownTable = new CardTable(byId("own"), own.names);
const lastMove = own.frames.at(-1).move;
const ADDRESS_GAP_MS = 350; // browsers limit how often the address may change

const notes = JSON.parse(byId("notes")?.dataset.notes ?? "{}");
const remarks = {};
let step = 0;
let wantedStep = 0; // it may lie in a mirror that is still being fetched
let player = null;
let addressing = null;
let addressedAt = -Infinity;

const chosen = (id) => (byId(id).value === "" ? null : Number(byId(id).value));
const twin = () => (chosen("mirror") === null ? null : rounds[chosen("mirror")]);
const lastStep = () => Math.max(own.frames.length, twin()?.frames?.length ?? 0) - 1;
const frameOf = (round, at = step) => round.frames[at] ?? round.frames.at(-1);
const withSigns = (words) => words.replace(/\b[6-9TJQKA][CDHS]\b/g, (card) => rankOf(card) + signOf(card));

const firstStepOf = (move) => own.frames.findIndex((frame) => frame.move === move);
/** The step that a move's number alone leads to: its first, or for the last move the round's end. */
const stepOf = (move) => (move >= lastMove ? own.frames.length - 1 : firstStepOf(move));

/** `step` counts from the move's first, and is left out where the move alone leads to it. */
function addressOf(at) {
  const { move } = frameOf(own, at);
  const within = at === stepOf(move) ? null : at - firstStepOf(move);
  const parts = Object.entries({ move, step: within, seat: chosen("seat"), mirror: chosen("mirror") });
  return `#${new URLSearchParams(parts.filter(([, value]) => value !== null))}`;
}

function stepNamedBy(asked) {
  const [move, within] = ["move", "step"].map((name) => parseInt(asked.get(name), 10) || 0);
  return asked.has("step") ? firstStepOf(Math.min(move, lastMove)) + within : stepOf(move);
}

function writeAddress() {
  clearTimeout(addressing);
  if (twin()?.isFetching) return;
  const wait = addressedAt + ADDRESS_GAP_MS - performance.now();
  if (wait > 0) {
    addressing = setTimeout(writeAddress, wait);
  } else if (location.hash !== addressOf(step)) {
    addressedAt = performance.now();
    history.replaceState(null, "", addressOf(step));
  }
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const id of ["seat", "mirror"]) {
    byId(id).value = asked.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  goTo(stepNamedBy(asked));
}

function show(wanted) {
  wantedStep = wanted;
  step = Math.max(0, Math.min(wanted, lastStep()));
  const frame = frameOf(own);
  const viewer = chosen("seat");
  showTwin(viewer);
  ownTable.draw(frame, { viewer, note: notes[frame.move], remark: remarks[frame.move] });
  Object.assign(byId("scrub"), { max: lastStep(), value: step });
  byId("scrub").setAttribute("aria-valuetext", `Move ${frame.move} of ${lastMove}`);
  byId("position").textContent = `${frame.move} / ${lastMove}`;
  byId("position").href = addressOf(step);
  markMove(frame.move);
  stage.dispatchEvent(new CustomEvent("moved", { detail: frame.move }));
  writeAddress();
}

/** In a seat's view the mirror's hands are face down: each is another bot's, or holds another seat's cards. */
function showTwin(viewer) {
  const round = twin();
  stage.classList.toggle("paired", Boolean(round));
  byId("twin").hidden = !round;
  byId("twin-link").hidden = !round?.link;
  byId("twin-hidden").hidden = !round || viewer === null;
  if (!round) return;
  byId("twin-link").href = round.link;
  const table = new CardTable(byId("twin"), round.names);
  if (round.frames) return table.draw(frameOf(round), { viewer, hidesHands: viewer !== null });
  table.felt.replaceChildren();
  table.caption.textContent = "Fetching the mirror…";
  if (!round.isFetching) fetchMirror(round, table);
}

/** Reads a mirror's frames from that round's own page, and then shows them. */
async function fetchMirror(round, table) {
  round.isFetching = true;
  try {
    const html = await (await fetch(round.link)).text();
    const itsStage = new DOMParser().parseFromString(html, "text/html").getElementById("replay");
    round.frames = JSON.parse(itsStage.dataset.replay).rounds[0].frames;
  } catch {
    table.caption.textContent = "The mirror could not be fetched. Take a step to try again.";
  }
  round.isFetching = false;
  if (round.frames) show(wantedStep);
  else writeAddress();
}

function markMove(move) {
  const list = byId("moves");
  const item = list.children[move];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "step");
  list.scrollTop = item.offsetTop - list.clientHeight / 2; // scrollIntoView would move the page too
}

function listMoves() {
  const items = Array.from({ length: lastMove + 1 }, (_, move) => {
    const words = own.frames.filter((frame) => frame.move === move).map((frame) => frame.words);
    const link = element("a", "", element("small", "", move), words.join(" "));
    link.href = `#move=${move}`;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      goToMove(move);
    });
    const item = element("li", "", link, ...asides(notes[move], remarks[move]));
    item.value = move;
    return item;
  });
  byId("moves").replaceChildren(...items);
}

function goTo(wanted) {
  pause();
  show(wanted);
}

function goToMove(move) {
  goTo(stepOf(move));
}

function pause() {
  clearTimeout(player);
  player = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (player !== null) return pause();
  const advance = (wanted) => {
    show(wanted);
    if (step === lastStep()) pause();
    else player = setTimeout(() => advance(step + 1), chosen("speed"));
  };
  byId("play").textContent = "Pause";
  advance(step === lastStep() ? 0 : step + 1);
}

function addRemarks(byMove) {
  for (const [move, words] of Object.entries(byMove)) remarks[move] = withSigns(words);
  listMoves();
}

async function review({ currentTarget: button }) {
  byId("summary").textContent = "Solving the endgame…";
  try {
    const found = givenReview ?? (await fetchAnswer(button.dataset.from));
    addRemarks(found.remarks);
    byId("summary").textContent = found.summary;
    button.hidden = true;
    const [firstBlunder] = Object.keys(found.remarks);
    goToMove(Number(firstBlunder ?? frameOf(own).move));
  } catch (error) {
    byId("summary").textContent = `There is no review just now. ${error.message}`;
  }
}

const KEYS = {
  ArrowLeft: () => goTo(step - 1),
  ArrowRight: () => goTo(step + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  " ": playOrPause,
};

document.addEventListener("keydown", (event) => {
  const keepsTheKey = event.key === " " && event.target.matches("button, select"); // ↑ and ↓ still choose
  if (!KEYS[event.key] || keepsTheKey || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
byId("back").addEventListener("click", KEYS.ArrowLeft);
byId("forward").addEventListener("click", KEYS.ArrowRight);
byId("play").addEventListener("click", playOrPause);
byId("scrub").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("seat").addEventListener("change", () => show(step));
byId("mirror").addEventListener("change", () => show(step));
byId("review")?.addEventListener("click", review);
addEventListener("hashchange", () => location.hash.startsWith("#move=") && followAddress());

// A browser will not save a file that lies on the disk, so a report's page holds the record itself.
const { record } = byId("download").dataset;
if (record) byId("download").href = `data:application/json,${encodeURIComponent(record)}`;

listMoves();
followAddress();
