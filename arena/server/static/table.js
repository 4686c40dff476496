// Draws a frame as a card table. The server works the frames out, so no rule is known here.
"use strict";

const SUITS = {
  C: { sign: "♣", name: "clubs" },
  D: { sign: "♦", name: "diamonds", isRed: true },
  H: { sign: "♥", name: "hearts", isRed: true },
  S: { sign: "♠", name: "spades" },
};
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const AS_TEXT = "\uFE0E"; // or a phone draws the suit as an emoji
const WIDEST_ROW = { alone: 12, crowded: 7 };
const GLIDE_MS = 260;
const LONGEST_WAIT_MS = 60_000;

/** Strings among the children stay text. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A bot's note and a review's remark on one move, each if there is one. */
const asides = (note, remark) => [note ? element("em", "", note) : "", remark ? element("strong", "", remark) : ""];

const byId = (id) => document.getElementById(id);
const rankOf = (card) => card[0].replace("T", "10");
const signOf = (card) => SUITS[card[1]].sign + AS_TEXT;
const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A refusal is thrown with its `status`. An error without one means that the arena did not answer. */
async function fetchAnswer(address, { headers, ...request } = {}) {
  let response, answer;
  try {
    const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
    response = await fetch(address, { ...request, signal, headers: { ...headers, accept: "application/json" } });
    answer = await response.json();
  } catch {
    throw new Error("The connection to the server is lost.");
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

class CardTable {
  /** `figure` holds a `.felt` and a caption, and `names` are by seat. */
  constructor(figure, names) {
    this.felt = figure.querySelector(".felt");
    this.caption = figure.querySelector("figcaption");
    this.names = names;
  }

  /**
   * With `viewer`, that seat is nearest and sees only what it knew. With `hidesHands`, no hand is shown.
   * `actions` maps the cards that can be played to what a click on them does.
   */
  draw(frame, { viewer = null, hidesHands = false, actions = new Map(), note = null, remark = null } = {}) {
    const before = this.#cardPlaces();
    const count = this.names.length;
    const shown = hidesHands ? { ...frame, hands: frame.hands.map((hand) => hand.map(() => null)) } : frame;
    const [near, ...far] = this.names.map((_, at) =>
      this.#seat(shown, ((viewer ?? 0) + at) % count, viewer, actions),
    );
    this.felt.replaceChildren(element("div", "far", ...far), this.#middle(frame), near);
    this.caption.replaceChildren(frame.words, ...asides(note, remark));
    if (!wantsStillness()) this.#glideFrom(before);
  }

  #seat(frame, seat, viewer, actions) {
    const isKnown = (card) => viewer === null || viewer === seat || frame.seen.includes(card);
    // The backs come first: in their sorted places they would hint at their ranks.
    const known = frame.hands[seat].filter((card) => card && isKnown(card));
    const cards = [...Array(frame.hands[seat].length - known.length).fill(null), ...known];
    const slots = cards.map((card) => element("div", "slot", this.#card(card, frame, actions.get(card))));
    const isCrowded = this.names.length > 2 && seat !== (viewer ?? 0);
    const isLong = cards.length > (isCrowded ? WIDEST_ROW.crowded : WIDEST_ROW.alone);
    const hand = element("div", isLong ? "hand long" : "hand", ...slots);
    const plate = element(
      "div",
      "plate",
      element("b", "", this.names[seat]),
      element("span", "", this.#role(frame, seat)),
    );
    const made = element("div", "seat", plate, hand);
    made.classList.toggle("mover", seat === frame.mover);
    made.classList.toggle("over", frame.results.length > 0);
    made.dataset.seat = seat;
    made.setAttribute("role", "group");
    made.setAttribute("aria-label", `${this.names[seat]}, cards: ${cards.length}`);
    return made;
  }

  #role(frame, seat) {
    if (frame.results.length) return frame.results[seat];
    if (seat === frame.defender) return frame.taking ? "taking" : "defending";
    return seat === frame.attacker ? "attacking" : "";
  }

  #middle(frame) {
    const pile = (className, cards, ...lines) =>
      element(
        "div",
        `pile ${className}`,
        element("div", "heap", ...cards),
        ...lines.map((line) => element("div", "", line)),
      );
    const backs = (isThere) => (isThere ? [this.#card(null)] : []);
    const trump = this.#card(frame.trump, frame);
    delete trump.dataset.card; // it stays as a reminder after the real one is drawn
    const pairs = frame.table.map((pair) =>
      element("div", "pair", ...pair.filter(Boolean).map((card) => this.#card(card, frame))),
    );
    return element(
      "div",
      "middle",
      pile(
        frame.stock ? "stock" : "stock empty",
        [trump, ...backs(frame.stock > 1)],
        `Stock ${frame.stock}`,
        `Trump ${rankOf(frame.trump)}${signOf(frame.trump)}`,
      ),
      element("div", "bout", ...pairs),
      pile("discards", backs(frame.discards), "Discards", frame.discards),
    );
  }

  #card(card, frame, action) {
    if (!card) return element("span", "playing-card back");
    const suit = SUITS[card[1]];
    const made = element(
      action ? "button" : "span",
      "playing-card",
      element("b", "", `${rankOf(card)}\n${signOf(card)}`),
      element("i", "", signOf(card)),
    );
    made.classList.toggle("red", Boolean(suit.isRed));
    made.classList.toggle("trump", card[1] === frame.trump[1]);
    made.dataset.card = card;
    made.setAttribute("aria-label", `${RANK_NAMES[card[0]] ?? card[0]} of ${suit.name}`);
    if (action) made.addEventListener("click", action);
    else made.setAttribute("role", "img");
    return made;
  }

  #cardPlaces() {
    const cards = [...this.felt.querySelectorAll("[data-card]")];
    return new Map(cards.map((card) => [card.dataset.card, card.getBoundingClientRect()]));
  }

  /** A card that was not to be seen comes from the mover's hand, or into a hand from the stock. */
  #glideFrom(before) {
    if (!before.size) return;
    for (const card of this.felt.querySelectorAll("[data-card]")) {
      const source = this.felt.querySelector(card.closest(".bout") ? ".mover .plate" : ".stock");
      const from = before.get(card.dataset.card) ?? source?.getBoundingClientRect();
      if (!from) continue;
      const to = card.getBoundingClientRect();
      const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
      card.animate({ translate }, { duration: GLIDE_MS, easing: "ease-out", composite: "add" });
    }
  }
}
