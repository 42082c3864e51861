// Saving a document after every change, one request at a time.

import { ApiError, put, sleep, STALE } from "/static/api.js";
import { h } from "/static/dom.js";
import { toast } from "/static/ui.js";
import { t } from "/static/words.js";

const RETRY_MS = 1500;

let latest = Promise.resolve();

/** A screen waits for this, so that it never shows what another has yet to save. */
export const allSaved = () => Promise.race([latest, sleep(2 * RETRY_MS)]);

export class Autosave {
  status = h("small.horde-saved", { role: "status" });
  /** Called with the reason when a change is refused, and with nothing once all are stored. */
  onSettled = () => {};
  #waiting = null;

  constructor(path, revision) {
    Object.assign(this, { path, revision });
  }

  save(contents) {
    const isQueued = this.#waiting !== null;
    this.#waiting = contents;
    this.#show(t("Saving…"), "muted");
    if (!isQueued) latest = latest.then(() => this.#send());
    return latest;
  }

  async #send() {
    const contents = this.#waiting;
    this.#waiting = null;
    try {
      ({ revision: this.revision } = await put(this.path, { revision: this.revision, ...contents }));
      if (this.#waiting) return;
      this.#show(t("Saved"), "good");
      this.onSettled();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#show(t("Not saved"), "bad");
      if (error.status === 0) {
        await sleep(RETRY_MS);
        if (!this.#waiting) this.save(contents);
      } else if (error.status === STALE) {
        toast(error.message, "bad");
        dispatchEvent(new HashChangeEvent("hashchange"));
      } else this.onSettled(error.message);
    }
  }

  #show(text, tone) {
    Object.assign(this.status, { textContent: text, className: `horde-saved ${tone}` });
  }
}
