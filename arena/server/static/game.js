// Shows what has happened since the person's last move, and sends their next.
"use strict";

const stage = byId("game");
const firstState = JSON.parse(stage.dataset.state);
const table = new CardTable(byId("own"), firstState.names);
const FRAME_MS = 650;
const RETRY_MS = 2000;
const BUSY_STATUSES = [429, 503];
const OWN_SEAT = 0;

const sleep = (ms) => new Promise((go) => setTimeout(go, ms));
const linger = () => sleep(wantsStillness() ? 0 : FRAME_MS);

function button(words, action) {
  const made = element("button", "", words);
  made.addEventListener("click", action);
  return made;
}

function newGameLink(words) {
  return Object.assign(element("a", "button", words), { href: stage.dataset.lobby });
}

function showProblem(words) {
  Object.assign(byId("problem"), { textContent: words, hidden: !words });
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

function log(...lines) {
  const list = byId("moves");
  list.append(...lines.map((words) => element("li", "", element("span", "", words))));
  list.scrollTop = list.scrollHeight;
}

/** Plays what has happened since the person's last move, frame by frame. */
async function tell(state) {
  for (const round of state.rounds) await tellRound(round, round === state.rounds.at(-1));
  offer(state);
}

async function tellRound(round, isLatest) {
  if (isLatest && !round.frames.at(-1)?.results.length) showScore(round);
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

/** Shows the game as it stands, whatever the page showed before. */
function offer(state) {
  const frame = state.rounds.flatMap((round) => round.frames).at(-1);
  const actions = new Map();
  const buttons = [];
  for (const { move, card, transfer } of state.legal) {
    const action = () => send(state, frame, move);
    if (transfer) buttons.push(button(`Transfer ${rankOf(card)}${signOf(card)}`, action));
    else if (card) actions.set(card, action);
    else buttons.push(button(move[0].toUpperCase() + move.slice(1), action));
  }
  if (!state.legal.length) buttons.push(newGameLink("Play again"));
  if (frame) table.draw(frame, { viewer: OWN_SEAT, actions });
  showScore(state.rounds.at(-1));
  byId("moves").replaceChildren();
  log(...state.story);
  ask(state.prompt, ...buttons);
}

async function send(state, frame, move) {
  table.draw(frame, { viewer: OWN_SEAT });
  ask("…");
  let answer;
  try {
    answer = await deliver(move, state.turn);
  } catch (refusal) {
    showProblem(refusal.message);
    return refusal.status === 400 ? offer(state) : ask("", newGameLink("Start a new game"));
  }
  showProblem("");
  if (answer.turn === state.turn + 1) await tell(answer);
  else offer(answer); // another tab has played on
}

/** Sends the move until the arena takes or refuses it. That is safe, since the arena plays one move a turn. */
async function deliver(move, turn) {
  const request = { method: "POST", headers: { "x-csrf": stage.dataset.csrf }, body: new URLSearchParams({ move, turn }) };
  for (;;) {
    try {
      return await fetchAnswer(stage.dataset.moves, request);
    } catch (error) {
      if (error.status && !BUSY_STATUSES.includes(error.status)) throw error;
      showProblem(`${error.message} This page keeps trying to send your move.`);
      await sleep(RETRY_MS);
    }
  }
}

document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!way || event.altKey || event.metaKey) return;
  const buttons = [...stage.querySelectorAll(".show button")];
  buttons.at((buttons.indexOf(document.activeElement) + way) % buttons.length)?.focus();
});

if (firstState.turn === 0) tell(firstState);
else offer(firstState);
