// Explain a document's acronyms where they stand.

import { call } from "./api.js";
import { byId, chip, counted, h, load, notice, table } from "./dom.js";
import { lit } from "./evidence.js";

const SOURCES = { text: "This text", link: "A link", index: "The index" };

const form = byId("documents-form");

// Beside its own definition an acronym needs no second explanation.
const isAtDefinition = ({ definition }, [start, end]) =>
  definition && start - definition[1] <= 3 && definition[0] - end <= 3;

function explained(text, expansions) {
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  const mentions = expansions
    .flatMap((expansion) => expansion.mentions.map((span) => ({ span, expansion })))
    .sort((one, other) => one.span[0] - other.span[0]);
  const parts = [];
  let done = 0;
  for (const { span, expansion } of mentions) {
    if (span[0] < done) continue;
    const meaning = expansion.long ?? "unknown";
    const kind = expansion.long
      ? expansion.watchlist_hits.length
        ? "listed"
        : "known"
      : "unknown";
    const gloss = !isAtDefinition(expansion, span) && h("span.gloss", " ", h("bdi", meaning));
    const acronym = h("abbr", { title: meaning }, slice(...span));
    parts.push(slice(done, span[0]), h(`span.mention.${kind}`, acronym, gloss));
    done = span[1];
  }
  return h("div.card.document", { dir: "auto" }, parts, slice(done));
}

function meaningOf({ long, positions, candidates, watchlist_hits: hits }) {
  const listed = hits.map((hit) => [" ", chip(`Listed: ${hit.list} ${hit.entity_id}`, "match")]);
  if (long) return [lit(long, positions ?? []), listed];
  const guesses = candidates.map((candidate) => candidate.long).join("; ");
  return h("span.hint", guesses ? ["Unsure: ", h("bdi", guesses)] : "Unknown");
}

async function explain() {
  const text = form.elements.text.value;
  const { expansions, warnings } = await call("v1/expand", { id: "pasted", text });
  const rows = expansions.map((one) => [
    h("strong", h("bdi", one.short)),
    meaningOf(one),
    SOURCES[one.source] ?? "",
    one.long && `${Math.round(100 * one.confidence)}%`,
  ]);
  return [
    h("h2", rows.length ? counted(rows.length, "acronym") : "No acronyms found"),
    warnings.map((warning) => notice("warning", warning)),
    explained(text, expansions),
    rows.length > 0 &&
      h("div.card", table(["Acronym", "Stands for", "Source", "Confidence"], rows)),
  ];
}

form.addEventListener("submit", (submission) => {
  submission.preventDefault();
  load(byId("documents-result"), "Not expanded.", explain);
});
