// Keeps the parts of a page that are marked `data-live` up to date, without losing the reader's place.
"use strict";

const REFRESH_MS = 5000;
const liveSwitch = document.getElementById("live");
const liveParts = (page) => [...page.querySelectorAll("[data-live]")];

function replaceKeepingPlace(part, fresh) {
  const stops = () => [...part.querySelectorAll("a, [tabindex]")];
  const scrollers = () => [...part.querySelectorAll(".scroll")];
  const nameOf = (stop) => stop.getAttribute("href") ?? stop.getAttribute("aria-label");
  const focused = stops().includes(document.activeElement) && nameOf(document.activeElement);
  const offsets = scrollers().map((each) => [each.scrollLeft, each.scrollTop]);
  part.replaceChildren(...fresh.childNodes);
  scrollers().forEach((each, at) => each.scrollTo(...(offsets[at] ?? [0, 0])));
  stops().find((stop) => nameOf(stop) === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = liveParts(new DOMParser().parseFromString(await response.text(), "text/html"));
  liveParts(document).forEach((part, at) => {
    if (fresh[at] && !part.isEqualNode(fresh[at])) replaceKeepingPlace(part, fresh[at]);
  });
}

async function keepFresh() {
  try {
    if (liveSwitch.checked && !document.hidden) await refresh();
  } catch {
    // The server may be restarting. The page says how old its figures are.
  }
  setTimeout(keepFresh, REFRESH_MS);
}

if (liveSwitch) {
  liveSwitch.closest("label").hidden = false;
  setTimeout(keepFresh, REFRESH_MS);
}
