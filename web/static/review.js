// Work through the review queue.

import { call, session } from "./api.js";
import { byId, chip, counted, empty, fill, h, load, moment, notice, table } from "./dom.js";
import { matchCard, scoreText } from "./evidence.js";

const PAGE = 50;
const RECENT = 10;
const DONE = { confirm: "Confirmed", dismiss: "Dismissed" };

let reviewer = "";
let offset = 0;

function setBacklog(total) {
  fill(byId("backlog"), total.toLocaleString("en")).hidden = total === 0;
}

export function showBacklog() {
  if (!session.rights?.includes("review")) return setBacklog(0);
  call("v1/reviews?limit=0").then(
    ({ total }) => setBacklog(total),
    () => setBacklog(0),
  );
}

function comparison({ customer, entity }) {
  const numbers = (identifiers) => identifiers?.map((one) => one.value);
  const rows = [
    ["Name", customer.name, entity?.name],
    ["Other names", customer.aliases, entity && [...entity.aliases, ...entity.weak_aliases]],
    ["Type", customer.type, entity?.type],
    ["Country", customer.country, entity?.countries],
    ["Birth date", customer.birth_date, entity?.birth_dates],
    ["Identifiers", numbers(customer.identifiers), numbers(entity?.identifiers)],
    ["Programmes", null, entity?.programs],
  ]
    .map(([field, ...sides]) => [field, ...sides.map((side) => [side ?? []].flat().join("; "))])
    .filter(([, ours, theirs]) => ours || theirs)
    .map(([field, ...sides]) => [
      h("span.hint", field),
      ...sides.map((side) => h("bdi", side || "–")),
    ]);
  return h("div.card", table(["Field", ["Customer ", h("bdi", customer.id)], "List entry"], rows));
}

function decisionForm(alert, position) {
  const problem = h("div");
  const { proposal } = alert;
  // A text area, since Enter in a plain field would press the first of the two buttons.
  const reason = h("textarea", { name: "reason", rows: 2, required: true, maxlength: 4000 });
  const name = h("input", { name: "reviewer", required: true, value: reviewer, maxlength: 200 });
  name.addEventListener("keydown", (key) => key.key === "Enter" && key.preventDefault());
  let sending = false;

  async function submit(submission) {
    submission.preventDefault();
    if (sending) return;
    sending = true;
    reviewer = name.value;
    const ruling = { verdict: submission.submitter.value, reason: reason.value };
    try {
      const decision = await call(`v1/reviews/${alert.alert_id}`, {
        ...ruling,
        reviewer: reviewer || null,
      });
      const done = decision.final ? DONE[decision.verdict] : "Proposed";
      await showQueue(decision.final ? position : position + 1);
      fill(byId("review-status"), `${done}: `, h("bdi", alert.customer.name));
    } catch (error) {
      fill(problem, notice("error", h("strong", "Not recorded."), " ", error.message));
    }
    sending = false;
  }

  return h(
    "form.card",
    { submit },
    proposal &&
      notice(
        "warning",
        h("bdi", proposal.reviewer),
        ` proposes to ${proposal.verdict}: `,
        h("bdi", proposal.reason),
      ),
    !session.name && h("label", "Your name", name),
    h("label", "Reason", reason),
    problem,
    h(
      "div.actions",
      h("button.danger", { value: "confirm" }, "Confirm match"),
      h("button", { value: "dismiss" }, "Dismiss"),
      (session.second_approval || proposal) &&
        h("span.hint", "It counts when two reviewers agree."),
    ),
  );
}

function queue(alerts, total, chosen) {
  const detail = h("div.stack", { id: "alert" });

  function choose(position) {
    const alert = alerts[position];
    buttons.forEach((button, at) => {
      button.setAttribute("aria-current", at === position);
      button.tabIndex = at === position ? 0 : -1;
    });
    fill(
      detail,
      alert.warnings.map((warning) => notice("warning", warning)),
      alert.match && matchCard(alert.match),
      comparison(alert),
      decisionForm(alert, position),
    );
  }

  function step(key, position) {
    const to = { ArrowDown: position + 1, ArrowUp: position - 1, Home: 0, End: alerts.length - 1 }[
      key.key
    ];
    if (!buttons[to]) return;
    key.preventDefault();
    choose(to);
    buttons[to].focus();
  }

  const buttons = alerts.map(({ customer, match, proposal }, position) =>
    h(
      "button",
      { type: "button", click: () => choose(position), keydown: (key) => step(key, position) },
      h("strong", h("bdi", customer.name.trim() || customer.id)),
      h("span.effect", match ? scoreText(match.score) : "?"),
      h("span.hint", match ? h("bdi", match.name) : "Could not be screened"),
      proposal && chip("Proposed", "review"),
    ),
  );
  choose(Math.min(chosen, alerts.length - 1));

  const turn = (label, to) =>
    h("button.quiet", { type: "button", click: () => ((offset = to), showQueue(0)) }, label);
  const shown = total > alerts.length ? `${offset + 1}–${offset + alerts.length} of ` : "";
  const footer = h(
    "p.hint.actions",
    `${shown}${counted(total, "alert")}; move with ↑ and ↓`,
    offset > 0 && turn("Previous", Math.max(0, offset - PAGE)),
    offset + alerts.length < total && turn("Next", offset + PAGE),
  );
  const list = h(
    "ul",
    { "aria-label": "Alerts" },
    buttons.map((button) => h("li", button)),
  );
  return h("div.columns", h("div.card.queue", list, footer), detail);
}

async function download() {
  try {
    const lines = (await call("v1/decisions")).map((decision) => `${JSON.stringify(decision)}\n`);
    const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
    h("a", { href, download: "decisions.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    fill(byId("review-status"), notice("error", h("strong", "Not exported."), " ", error.message));
  }
}

function recent(decisions) {
  const rows = decisions
    .toReversed()
    .map((one) => [
      moment(one.decided_at),
      one.final
        ? chip(DONE[one.verdict], one.verdict === "confirm" ? "match" : "clear")
        : chip(`Proposed to ${one.verdict}`),
      ...[one.customer_id, one.listed_name ?? "–", one.reviewer, one.reason].map((text) =>
        h("bdi", text),
      ),
    ]);
  return h(
    "div.card",
    { id: "decisions" },
    h(
      "div.heading",
      h("h2", "Latest decisions"),
      h("button", { type: "button", click: download }, "Export all"),
    ),
    table(["When", "Decision", "Customer", "Listed name", "Reviewer", "Reason"], rows),
  );
}

/** Load the queue. Given a position, choose that alert and put the keyboard on it. */
export async function showQueue(position) {
  const region = byId("review-result");
  fill(byId("review-status"));
  await load(region, "The queue could not be read.", async () => {
    const read = () => call(`v1/reviews?limit=${PAGE}&offset=${offset}`);
    let [page, decisions] = await Promise.all([read(), call(`v1/decisions?last=${RECENT}`)]);
    if (offset && !page.alerts.length) {
      offset = 0;
      page = await read();
    }
    setBacklog(page.total);
    return [
      page.alerts.length
        ? queue(page.alerts, page.total, position ?? 0)
        : empty("No alerts wait", "Alerts come here from screenings and from list changes."),
      decisions.length > 0 && recent(decisions),
    ];
  });
  if (position !== undefined)
    (region.querySelector("[aria-current=true]") ?? byId("review-refresh")).focus();
}

byId("review-refresh").addEventListener("click", () => showQueue());
