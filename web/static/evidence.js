// Show why a listed name matched. Offsets from the server count code points.

import { chip, h } from "./dom.js";

const METHODS = {
  exact: "Exact",
  fuzzy: "Similar name",
  acronym: "Acronym",
  identifier: "Identifier",
};
const RELATIONS = {
  similar: "spelled alike",
  joined: "joined",
  clipped: "shortened",
  initials: "initials",
};

/** Round down, so that 0.699 is not shown as if it had reached 0.70. */
export const scoreText = (score) => (Math.floor(score * 100 + 1e-6) / 100).toFixed(2);

/** Wrap the runs of characters whose offsets are `letters`, or else within `words`. */
export function lit(text, letters = [], words = []) {
  const chosen = new Set(letters);
  const runs = [];
  [...text].forEach((character, at) => {
    let kind = words.some(([start, end]) => start <= at && at < end) ? "span.agrees" : "";
    if (chosen.has(at)) kind = "mark";
    const last = runs.at(-1);
    // An accent that was typed apart from its letter stays with it.
    if (last && (last.kind === kind || /\p{M}/u.test(character))) last.text += character;
    else runs.push({ kind, text: character });
  });
  return h(
    "bdi",
    runs.map((run) => (run.kind ? h(run.kind, run.text) : run.text)),
  );
}

function litSide(match, side) {
  const { query, alignments, words } = match.evidence;
  const text = side === "listed" ? match.name : query;
  const letters = alignments.filter((one) => one.long === text).flatMap((one) => one.positions);
  const paired = words.filter((pair) => pair.query && pair.listed);
  return lit(
    text,
    letters,
    paired.map((pair) => pair[side]),
  );
}

function wordNotes({ name, evidence }) {
  const part = (text, span) => h("bdi", [...text].slice(...span).join(""));
  return evidence.words
    .filter((pair) => pair.kind !== "same")
    .map(({ query, listed, kind }) => {
      if (!listed) return h("li", part(evidence.query, query), " is not in the listed name");
      if (!query) return h("li", part(name, listed), " is only in the listed name");
      const relation = RELATIONS[kind] ?? kind;
      return h("li", part(evidence.query, query), " ≈ ", part(name, listed), ` (${relation})`);
    });
}

function factorRows(factors) {
  let sum = 0;
  return factors.map(({ field, effect, detail }) => {
    const bar = h(effect < 0 ? "span.loss" : "span.gain");
    bar.style.left = `${100 * Math.max(0, Math.min(sum, sum + effect))}%`;
    bar.style.width = `${100 * Math.abs(effect)}%`;
    sum += effect;
    return h(
      "tr",
      h("th", { scope: "row" }, field.replaceAll("_", " ")),
      h("td.detail", detail),
      h("td.track", { "aria-hidden": "true" }, h("div", bar)),
      h("td.effect", `${effect < 0 ? "−" : "+"}${Math.abs(effect).toFixed(3)}`),
    );
  });
}

/** `standing` is a chip that says what the match counts as. */
export function matchCard(match, standing) {
  const notes = wordNotes(match);
  return h(
    "article.card.hit",
    h(
      "div.hit-head",
      h(
        "div",
        h("h3.listed", litSide(match, "listed")),
        h(
          "p.tags",
          standing,
          chip(METHODS[match.method] ?? match.method),
          match.evidence.weak_alias && chip("Weak alias"),
          h("span.hint", h("bdi", match.list), " · ", h("bdi", match.entity_id)),
        ),
      ),
      h("p.score", h("span.hint", "Score "), scoreText(match.score)),
    ),
    h("p.query", h("span.hint", "Screened as "), litSide(match, "query")),
    notes.length > 0 && h("ul.notes", notes),
    h(
      "table.factors",
      h("caption", "Parts of the score"),
      h("tbody", factorRows(match.evidence.factors)),
    ),
  );
}
