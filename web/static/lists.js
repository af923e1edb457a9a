// Show each list's age.

import { call } from "./api.js";
import { byId, chip, counted, empty, h, load, moment, notice, table } from "./dom.js";

const UNITS = [
  ["day", 86_400, 2],
  ["hour", 3600, 1],
  ["minute", 60, 1],
];

function age(seconds) {
  const [unit, size] = UNITS.find(([, size, least]) => seconds >= least * size) ?? [];
  return unit ? counted(Math.floor(seconds / size), unit) : "Under a minute";
}

function row(list) {
  const name = h("strong", h("bdi", list.name));
  if (!list.checked_at) return [name, "0", "–", "–", "–", chip("Never loaded", "match")];
  const state = list.stale ? chip("Stale", "match") : chip("Current", "clear");
  const times = [list.checked_at, list.changed_at].map(moment);
  return [name, list.entities.toLocaleString("en"), age(list.age_seconds), ...times, state];
}

async function lists() {
  const status = await call("v1/lists");
  if (!status.lists.length) {
    const command = h("code", "acrostream watchlist load FILE");
    return empty(
      "No list is loaded",
      "Nothing can be screened until there is one. Run ",
      command,
      ".",
    );
  }
  const headings = ["List", "Entries", "Age", "Last checked", "Last changed", "State"];
  const due =
    status.rescreen_pending && `, ${status.rescreen_pending.toLocaleString("en")} to screen again`;
  return [
    status.lists
      .filter((list) => list.failed_updates)
      .map(({ name, failed_updates: failed, last_failure: reason }) =>
        notice("warning", h("strong", `${counted(failed, "update")} of ${name} failed: `), reason),
      ),
    h("div.card", table(headings, status.lists.map(row))),
    h(
      "p.hint.provenance",
      status.version && `Watchlist ${status.version.slice(0, 8)} · `,
      `${counted(status.kept_customers, "monitored customer")}${due || ""}`,
    ),
  ];
}

export const showLists = () => load(byId("lists-result"), "The lists could not be read.", lists);

byId("lists-refresh").addEventListener("click", showLists);
