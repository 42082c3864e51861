// Talking to the server. Paths are relative to /api.

import { language, t } from "./words.js";

export const STALE = 409;
const RETRY_MS = 1500;
const JOB_MS = 250;

/** Its message is fit to show. `status` is 0 if the server could not be reached. */
export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const limits = { upload: Infinity, backup: Infinity }; // in bytes, as the server's last reply gave them

/** Refuse a file that the server would, before it is sent. */
export function checkSize({ size }, limit = limits.upload) {
  if (size > limit) throw new ApiError(t("That file is larger than the limit of {size} MB.", { size: limit >> 20 }), 413);
}

async function request(method, path, body, signal) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { "Accept-Language": language, "Content-Type": isJson ? "application/json" : "application/octet-stream" };
  if (body instanceof Blob) checkSize(body, path === "/backup" ? limits.backup : limits.upload);
  let response, text;
  try {
    response = await fetch(`/api${path}`, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
    text = await response.text();
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new ApiError(t("The server cannot be reached. Is wargym still running?"), 0);
  }
  for (const name of Object.keys(limits)) limits[name] = Number(response.headers.get(`${name}-limit`) ?? limits[name]);
  const data = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : { error: text };
  if (response.ok) return data;
  const fault = t("Something went wrong. The terminal has the details.");
  throw new ApiError(response.status < 500 && data.error ? data.error : fault, response.status);
}

export const get = (path, signal) => request("GET", path, undefined, signal);
/** `body` is sent as JSON, or as it is if it is a File or a Blob. */
export const post = (path, body = {}, signal) => request("POST", path, body, signal);
export const upload = (path, file, query = {}) => post(`${path}?${new URLSearchParams({ name: file.name.slice(-80), ...query })}`, file);
export const put = (path, body, signal) => request("PUT", path, body, signal);
export const remove = (path) => request("DELETE", path);

/** Wait for a job that a route has started, and return its result. */
export async function finish(job, onProgress = () => {}, signal) {
  while (!job.done) {
    onProgress(job.share);
    await sleep(JOB_MS);
    job = await get(`/jobs/${job.id}`, signal);
  }
  if (job.error) throw new ApiError(job.error, 422);
  return job.result;
}

/**
 * Keep a page in step with a document until `signal` aborts, through sleep and restarts of the server.
 * `refresh` is awaited with the stored revision whenever that is not `shown()`, and without after a lost connection.
 */
export async function follow(id, shown, refresh, signal) {
  let wasOffline = false;
  while (!signal.aborted) {
    const woken = new AbortController();
    const either = { signal: woken.signal };
    document.addEventListener("visibilitychange", () => woken.abort(), either);
    signal.addEventListener("abort", () => woken.abort(), either);
    try {
      const after = wasOffline ? 0 : shown();
      const { revision } = await get(`/documents/${id}/revision?after=${after}`, woken.signal);
      if (revision === 0) return void (location.hash = "#/");
      if (revision !== shown() || wasOffline) await refresh(wasOffline ? undefined : revision);
      wasOffline = false;
    } catch (error) {
      if (woken.signal.aborted) continue;
      if (!(error instanceof ApiError)) throw error;
      wasOffline = true;
      document.body.classList.add("offline");
      await sleep(RETRY_MS);
    } finally {
      woken.abort();
      document.body.classList.toggle("offline", wasOffline && !signal.aborted);
    }
  }
}
