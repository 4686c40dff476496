// Shows what has happened since the person's last move, and sends their next.
"use strict";

const stage = byId("game");
const firstState = JSON.parse(stage.dataset.state);
const table = new CardTable(byId("own"), firstState.names);
const FRAME_MS = 650;
const OWN_SEAT = 0;

let toldTurn = null;

const linger = () => new Promise((go) => setTimeout(go, wantsStillness() ? 0 : FRAME_MS));

function button(words, action) {
  const made = element("button", "", words);
  made.addEventListener("click", action);
  return made;
}

function ask(prompt, ...buttons) {
  byId("prompt").textContent = prompt;
  byId("choices").replaceChildren(...buttons);
  stage.querySelector(".show button")?.focus({ preventScroll: true });
}

function showScore(round) {
  const points = firstState.names.map((name, seat) => `${name} ${round.score[seat]}`);
  byId("score").textContent = `Round ${round.number} · ${points.join(" · ")}`;
}

function log(words) {
  const list = byId("moves");
  list.append(element("li", "", element("span", "", words)));
  list.scrollTop = list.scrollHeight;
}

async function tell(state) {
  if (state.turn !== toldTurn) {
    toldTurn = state.turn;
    for (const round of state.rounds) await tellRound(round, round === state.rounds.at(-1));
  }
  offer(state);
}

async function tellRound(round, isLatest) {
  if (isLatest && !round.frames.at(-1)?.results.length) showScore(round);
  if (!round.frames.length) log(`Round ${round.number} ended before your first turn.`);
  for (const frame of round.frames) {
    if (frame !== round.frames[0]) await linger();
    table.draw(frame, { viewer: OWN_SEAT });
    log(frame.words);
  }
  showScore(round);
  if (!isLatest && round.frames.length) {
    await new Promise((go) => ask(`Round ${round.number} is over.`, button("Next round", go)));
    ask("");
  }
}

function offer(state) {
  const frame = state.rounds.at(-1).frames.at(-1);
  const actions = new Map();
  const buttons = [];
  for (const { move, card, transfer } of state.legal) {
    const action = () => send(state, frame, move);
    if (transfer) buttons.push(button(`Transfer ${rankOf(card)}${signOf(card)}`, action));
    else if (card) actions.set(card, action);
    else buttons.push(button(move[0].toUpperCase() + move.slice(1), action));
  }
  if (state.legal.length) {
    table.draw(frame, { viewer: OWN_SEAT, actions });
  } else {
    buttons.push(Object.assign(element("a", "button", "Play again"), { href: "/play" }));
  }
  ask(state.prompt, ...buttons);
}

async function send(state, frame, move) {
  table.draw(frame, { viewer: OWN_SEAT });
  ask("…");
  byId("problem").hidden = true;
  try {
    const response = await fetch(stage.dataset.moves, {
      method: "POST",
      headers: { accept: "application/json", "x-csrf": stage.dataset.csrf },
      body: new URLSearchParams({ move, turn: state.turn }),
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    await tell(answer);
  } catch (error) {
    Object.assign(byId("problem"), { textContent: error.message, hidden: false });
    offer(state);
  }
}

document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!way || event.altKey || event.metaKey) return;
  const buttons = [...stage.querySelectorAll(".show button")];
  buttons.at((buttons.indexOf(document.activeElement) + way) % buttons.length)?.focus();
});

tell(firstState);
