// Keeps a page's live parts up to date, and spares people mistakes. Forms work without it.
"use strict";

const PAUSE_MS = 1500;

// Each part with data-live is fetched again from that address while anything is data-waiting.
async function follow() {
  const shown = new Map();
  while (document.querySelector("[data-waiting]")) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (document.hidden) continue;
    const parts = document.querySelectorAll("[data-live]");
    const page = await fetched(parts[0].dataset.live);
    if (!page) continue;
    for (const part of parts) {
      const fresh = page.getElementById(part.id);
      if (!fresh) return location.assign(part.dataset.live); // signed out meanwhile
      if (content(fresh) === (shown.get(part.id) ?? content(part))) continue;
      shown.set(part.id, content(fresh));
      renew(part, fresh);
    }
  }
}

// A form's token against acting twice is new on every page, which is no reason to redraw it.
function content(part) {
  return part.innerHTML.replaceAll(/name="once" value="\w+"/g, "");
}

// Null while the server is away.
async function fetched(address) {
  try {
    const response = await fetch(address);
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

// What the reader has opened stays open, and the keyboard keeps its place.
function renew(part, fresh) {
  for (const old of part.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${old.id}`)?.toggleAttribute("open", old.open);
  }
  const stops = () => [...part.querySelectorAll("a, button, summary, [tabindex]")];
  const focused = stops().indexOf(document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  stops()[focused]?.focus({ preventScroll: true });
}

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.maxBytes) return;
  const tooLarge = target.files[0]?.size > Number(target.dataset.maxBytes);
  target.setCustomValidity(tooLarge ? "This file is too large." : "");
  target.reportValidity();
});

// A refusal or a question answers a POST. This makes the browser forget that, so that Back and
// Reload lead to the form's page, and not to an offer to send the form again.
if (document.querySelector("[role=alert], [name=confirmed]")) {
  history.replaceState(null, "", location.href.replace(/[?&]unsent$/, ""));
}

follow();
