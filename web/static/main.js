// Signing in, and which view shows.

import { call, session, storeKey } from "./api.js";
import "./documents.js";
import { byId, fill, notice } from "./dom.js";
import { showLists } from "./lists.js";
import { showBacklog, showQueue } from "./review.js";
import "./screen.js";

const VIEWS = new Map([["screen"], ["documents"], ["review", showQueue], ["lists", showLists]]);
const signIn = byId("sign-in");

function showView() {
  const asked = location.hash.slice(1);
  const usual = session.rights.includes("screen") ? "screen" : "review";
  const signedIn = session.rights.length > 0;
  const current = signedIn && (VIEWS.has(asked) ? asked : usual);
  signIn.hidden = signedIn;
  for (const name of VIEWS.keys()) {
    byId(`${name}-view`).hidden = name !== current;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  const view = current ? byId(`${current}-view`) : signIn;
  document.title = `${view.querySelector("h1").textContent} · acrostream`;
  VIEWS.get(current)?.();
  (view.querySelector("input, textarea") ?? view.querySelector("h1")).focus();
}

async function start() {
  Object.assign(session, await call("v1/session"));
  byId("account").hidden = !session.name;
  fill(byId("account-name"), session.name);
  showView();
  showBacklog();
}

signIn.addEventListener("submit", async (submission) => {
  submission.preventDefault();
  storeKey(signIn.elements.key.value.trim());
  try {
    await start();
    if (!session.name) throw new Error("The server knows no such key.");
    signIn.reset();
  } catch (error) {
    storeKey(null);
    fill(byId("sign-in-problem"), notice("error", error.message));
  }
});

byId("sign-out").addEventListener("click", () => {
  storeKey(null);
  location.reload();
});

start().then(
  () => addEventListener("hashchange", showView),
  (error) => document.querySelector("main").prepend(notice("error", error.message)),
);
