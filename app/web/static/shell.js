// The page's frame and its router. "#/solo/game/12" calls the default export of /solo/main.js with ["game", "12"].

import { ApiError } from "./api.js";
import { fill, h } from "./dom.js";
import { button, link } from "./ui.js";
import { language, loadWords, switchLanguage, t } from "./words.js";

const SECTIONS = ["solo", "horde", "captain", "library"];

let leaving = new AbortController();

/** What a section draws in. `signal` aborts when the player leaves the screen. */
function openView() {
  leaving.abort();
  leaving = new AbortController();
  for (const open of document.querySelectorAll("dialog")) open.close();
  const element = h("div.screen");
  const { signal } = leaving;
  fill(document.getElementById("view"), element);
  return {
    element,
    signal,
    show: (...children) => fill(element, children),
    bar: (...parts) => signal.aborted || drawBar(...parts),
  };
}

/** `back` is where the arrow leads, and `tools` go on the right. */
function drawBar(title, back = "#/", ...tools) {
  const other = language === "en" ? ["FR", "Passer en français"] : ["EN", "Switch to English"];
  document.title = title ? `${title} · wargym` : "wargym";
  fill(
    document.getElementById("bar"),
    title ? link(t("Back"), back, { icon: "back", iconOnly: true, kind: "quiet" }) : h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", title ?? "wargym"),
    h("span.offline-note.chip.bad", t("Reconnecting…")),
    tools,
    button(other[0], switchLanguage, { kind: "quiet square", title: other[1] }),
  );
}

async function route() {
  const [section, ...path] = location.hash.split("/").slice(1).filter(Boolean);
  const view = openView();
  view.bar();
  try {
    const module = await import(SECTIONS.includes(section) ? `/${section}/main.js` : "./home.js");
    await module.default(view, path);
  } catch (error) {
    if (view.signal.aborted) return;
    view.show(h("div.progress.stack", h("h2", error.message), link(t("Back to the front page"), "#/")));
    if (!(error instanceof ApiError)) throw error;
  }
}

await loadWords();
addEventListener("hashchange", route);
route();
