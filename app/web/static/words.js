// English and French. The page shares the server's catalogues: the fr.toml files beside each section.

const KEY = "wargym-language";

export let language = localStorage.getItem(KEY) ?? (navigator.language.startsWith("fr") ? "fr" : "en");

let catalogue = {};

export async function loadWords() {
  document.documentElement.lang = language;
  if (language !== "en") catalogue = await (await fetch(`/api/words/${language}`)).json();
}

/** For a page that has no server to ask. */
export function useWords(code, words) {
  document.documentElement.lang = language = code;
  catalogue = words;
}

export function switchLanguage() {
  localStorage.setItem(KEY, language === "en" ? "fr" : "en");
  location.reload();
}

/** Translate a sentence and fill in its {names}. Call it when drawing, not when the module loads. */
export function t(english, values = {}) {
  const text = Object.hasOwn(catalogue, english) ? catalogue[english] : english;
  return text.replace(/\{(\w+)\}/g, (hole, name) => values[name] ?? hole);
}

/** French counts zero as singular. */
export function plural(n, one, many, values = {}) {
  return t(n === 1 || (n === 0 && language === "fr") ? one : many, { n, ...values });
}

export function number(value, digits = 1) {
  return value.toLocaleString(language, { maximumFractionDigits: digits });
}

export function percent(share, digits = 0) {
  return share.toLocaleString(language, { style: "percent", maximumFractionDigits: digits });
}

export function when(seconds) {
  return new Date(seconds * 1000).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}
