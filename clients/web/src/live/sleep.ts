// Detects when the page may stop running: it is closing or frozen, or it is hidden on a phone.

/** A phone may stop a hidden page at any moment, with no further event. A hidden tab on a computer runs on. */
const stopsWhenHidden = () => matchMedia("(hover: none)").matches;

/** Calls `wake` also whenever the page comes to the front. Returns the function that stops listening. */
export function onSleep(sleep: () => void, wake: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const resumed = () => (document.hidden && stopsWhenHidden() ? sleep() : wake());
  const shownOrHidden = () => (!document.hidden || stopsWhenHidden()) && resumed();
  addEventListener("pagehide", sleep, { signal });
  addEventListener("pageshow", resumed, { signal });
  document.addEventListener("freeze", sleep, { signal });
  document.addEventListener("resume", resumed, { signal });
  document.addEventListener("visibilitychange", shownOrHidden, { signal });
  shownOrHidden();
  return () => listening.abort();
}
