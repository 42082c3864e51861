// No second tap lands on what has just appeared under the finger: for a moment, a shield covers that spot.

import { h } from "./dom.js";

const SHIELD_MS = 500; // the usual limit of a double click

const shield = h("div.shield", { onpointerdown: (event) => event.preventDefault() });
let tappedAt = -Infinity;

/** Cover the spot of a tap that was just made. It goes inside any open dialog, since all else is then inert. */
export function shieldLastTap() {
  if (performance.now() - tappedAt < SHIELD_MS) ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(shield);
}

let lifting;

function remember(event) {
  if (event.target === shield) return;
  shield.remove();
  tappedAt = performance.now();
  Object.assign(shield.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  clearTimeout(lifting);
  lifting = setTimeout(() => shield.remove(), SHIELD_MS);
}

/** A control that is meant to be tapped in bursts, such as a stepper or a keypad, lies in a `data-repeats`. */
function onClick({ target }) {
  if (target.closest("button, a, dialog") && !target.closest("[data-repeats], input, select, textarea, label, .board > svg")) shieldLastTap();
}

addEventListener("pointerup", remember, true);
addEventListener("click", onClick, true);
addEventListener("close", shieldLastTap, true);
