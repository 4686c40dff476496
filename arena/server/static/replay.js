// Steps through a round's frames. The address always names what is shown, so it can be shared.
"use strict";

const stage = byId("replay");
const { rounds, review: givenReview } = JSON.parse(stage.dataset.replay);
const [own] = rounds;
const ownTable = new CardTable(byId("own"), own.names);
const lastMove = own.frames.at(-1).move;
const ADDRESS_DELAY_MS = 150; // browsers limit how often the address may change

const notes = JSON.parse(byId("notes")?.dataset.notes ?? "{}");
const remarks = {};
let step = 0;
let player = null;
let addressing = null;

const chosen = (id) => (byId(id).value === "" ? null : Number(byId(id).value));
const twin = () => (chosen("mirror") === null ? null : rounds[chosen("mirror")]);
const lastStep = () => Math.max(own.frames.length, twin()?.frames?.length ?? 0) - 1;
const frameOf = (round) => round.frames[step] ?? round.frames.at(-1);
const withSigns = (words) => words.replace(/\b[6-9TJQKA][CDHS]\b/g, (card) => rankOf(card) + signOf(card));

function addressOf(move) {
  const choices = ["seat", "mirror"].filter((id) => chosen(id) !== null);
  return `#move=${move}${choices.map((id) => `&${id}=${chosen(id)}`).join("")}`;
}

function show(wanted) {
  step = Math.max(0, Math.min(wanted, lastStep()));
  const frame = frameOf(own);
  const viewer = chosen("seat");
  showTwin(viewer);
  ownTable.draw(frame, { viewer, note: notes[frame.move], remark: remarks[frame.move] });
  Object.assign(byId("scrub"), { max: lastStep(), value: step });
  byId("scrub").setAttribute("aria-valuetext", `Move ${frame.move} of ${lastMove}`);
  byId("position").textContent = `${frame.move} / ${lastMove}`;
  byId("position").href = addressOf(frame.move);
  markMove(frame.move);
  stage.dispatchEvent(new CustomEvent("moved", { detail: frame.move }));
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", addressOf(frame.move)), ADDRESS_DELAY_MS);
}

function showTwin(viewer) {
  const round = twin();
  stage.classList.toggle("paired", Boolean(round));
  byId("twin").hidden = !round;
  byId("twin-link").hidden = !round?.link;
  if (!round) return;
  byId("twin-link").href = round.link;
  const table = new CardTable(byId("twin"), round.names);
  if (round.frames) return table.draw(frameOf(round), { viewer });
  table.felt.replaceChildren();
  table.caption.textContent = "Fetching the mirror…";
  round.fetching ??= fetchFrames(round).then(
    () => show(step),
    () => {
      table.caption.textContent = "The mirror could not be fetched.";
      round.fetching = null;
    },
  );
}

/** From the round's own page. */
async function fetchFrames(round) {
  const html = await (await fetch(round.link)).text();
  const itsStage = new DOMParser().parseFromString(html, "text/html").getElementById("replay");
  round.frames = JSON.parse(itsStage.dataset.replay).rounds[0].frames;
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
  const first = own.frames.findIndex((frame) => frame.move === move);
  goTo(move >= lastMove ? own.frames.length - 1 : first);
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

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const id of ["seat", "mirror"]) {
    byId(id).value = asked.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  goToMove(Number(asked.get("move")) || 0);
}

async function fetchAnswer(address) {
  const response = await fetch(address, { headers: { accept: "application/json" } });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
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
  const keepsTheKey = event.target.matches(event.key === " " ? "button, select" : "select");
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

listMoves();
followAddress();
