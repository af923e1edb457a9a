// Screen one name.

import { call, session } from "./api.js";
import { byId, chip, counted, h, load, notice } from "./dom.js";
import { matchCard } from "./evidence.js";
import { showBacklog } from "./review.js";

const NEAR_MISS = 0.5;
const TITLES = { clear: "Clear", review: "Review", match: "Match" };

const form = byId("screen-form");
const fields = form.elements;

function standing({ score }) {
  if (score >= session.match_threshold) return chip("Match", "match");
  return score >= session.review_threshold ? chip("Review", "review") : chip("Near miss");
}

function summary(event, record) {
  const alerts = event.matches.filter((match) => match.score >= session.review_threshold).length;
  const name = h("bdi", record.name);
  if (alerts) return [name, ` resembles ${counted(alerts, "list entry", "list entries")}.`];
  if (event.decision !== "clear") return [name, " could not be screened in full."];
  if (event.suppressed.length) return [name, " has only alerts that were dismissed."];
  return ["No list entry is close enough to ", name, " to alert."];
}

async function screen() {
  const value = (name) => fields.namedItem(name).value.trim();
  const record = {
    id: value("customer") || "look-up",
    name: value("name"),
    type: value("type") || null,
    country: value("country"),
    birth_date: value("birth_date"),
    identifiers: value("identifier"),
    monitor: fields.monitor.checked,
  };
  const options = new URLSearchParams({ remember: Boolean(value("customer")) });
  if (fields.near.checked) options.set("min_score", NEAR_MISS);
  const event = await call(`v1/screen?${options}`, record);
  showBacklog();
  return [
    h(
      `div.verdict.${event.decision}`,
      h("h2", TITLES[event.decision]),
      h("p", summary(event, record), record.monitor && " The customer is now monitored."),
    ),
    event.warnings.map((warning) => notice("warning", warning)),
    event.matches.map((match) => matchCard(match, standing(match))),
    event.suppressed.map((match) => matchCard(match, chip("Dismissed", "clear"))),
    h(
      "p.hint.provenance",
      `Watchlist ${event.watchlist_version.slice(0, 8)} · model ${event.model_version.slice(0, 8)}`,
      ` · event ${event.event_id.slice(0, 8)}`,
    ),
  ];
}

fields.monitor.addEventListener(
  "change",
  () => (fields.customer.required = fields.monitor.checked),
);
form.addEventListener("submit", (submission) => {
  submission.preventDefault();
  load(byId("screen-result"), "Not screened.", screen);
});
