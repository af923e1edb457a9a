// Show the server's OpenAPI document, with a form to try each route.

import { call, send, storeKey, storedKey } from "./api.js";
import { byId, chip, h, load, table } from "./dom.js";

const METHOD_KINDS = { get: "clear", post: "review", delete: "match" };

const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
const joined = (parts, separator) => parts.flatMap((part, at) => (at ? [separator, part] : [part]));
const jsonOf = (body) => body?.content?.["application/json"]?.schema;

function typeOf(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return h("a", { href: `#${name}`, click: () => (byId(name).open = true) }, name);
  }
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return joined(choices.map(typeOf), " or ");
  const values = schema.enum ?? ("const" in schema && [schema.const]);
  if (values)
    return joined(
      values.map((value) => h("code", JSON.stringify(value))),
      " or ",
    );
  if (schema.prefixItems) return ["[", joined(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.items) return ["array of ", typeOf(schema.items)];
  const entries = schema.additionalProperties;
  return typeof entries === "object" ? ["map to ", typeOf(entries)] : (schema.type ?? "any");
}

const fieldRow = (name, schema, required, description = schema.description) => [
  [h("code", name), required && h("span.hint", " required")],
  typeOf(schema),
  [
    prose(description),
    schema.default != null && [" Default ", h("code", JSON.stringify(schema.default)), "."],
  ],
];

function trial(method, path, { parameters = [], requestBody }) {
  const example = jsonOf(requestBody)?.examples?.[0];
  const body =
    requestBody &&
    h("textarea", { rows: 8, spellcheck: "false" }, JSON.stringify(example, null, 2));
  const inputs = parameters.map(({ name, required }) =>
    h("input", { required, value: name === "dataset" ? "default" : "" }),
  );
  const answer = h("div.stack", { "aria-live": "polite" });

  async function ask() {
    let address = path.slice(1);
    const query = new URLSearchParams();
    parameters.forEach((parameter, at) => {
      const { value } = inputs[at];
      if (parameter.in === "path")
        address = address.replace(`{${parameter.name}}`, encodeURIComponent(value));
      else if (value) query.append(parameter.name, value);
    });
    const response = await send(method.toUpperCase(), `${address}?${query}`, body?.value);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
    const status = chip(`Status ${response.status}`, response.ok ? "clear" : "match");
    return [h("p", status), h("pre", { tabindex: 0 }, text)];
  }

  function submit(submission) {
    submission.preventDefault();
    load(answer, "Not sent.", ask);
  }

  return h(
    "form.stack",
    { submit },
    inputs.length > 0 &&
      h(
        "div.inputs",
        parameters.map(({ name }, at) => h("label", name, inputs[at])),
      ),
    body && h("label", "Body", body),
    h(
      "div.actions",
      h("button.primary", "Send"),
      method !== "get" && h("span.hint", "This acts on the real store."),
    ),
    answer,
  );
}

function route({ method, path, operation }) {
  const { summary, description, parameters = [], requestBody, responses } = operation;
  const rows = parameters.map((one) =>
    fieldRow(one.name, one.schema, one.required, one.description),
  );
  const answer = jsonOf(responses[200]);
  return h(
    "details.card",
    h(
      "summary",
      chip(method.toUpperCase(), METHOD_KINDS[method]),
      h("code", path),
      h("span.hint", summary),
    ),
    h(
      "div.stack",
      h("p", prose(description)),
      requestBody && h("p", h("strong", "Takes "), typeOf(jsonOf(requestBody))),
      answer && h("p", h("strong", "Returns "), typeOf(answer)),
      rows.length > 0 && table(["Parameter", "Type", "Meaning"], rows),
      trial(method, path, operation),
    ),
  );
}

function model([name, { description, properties = {}, required = [] }]) {
  const rows = Object.entries(properties).map(([field, schema]) =>
    fieldRow(field, schema, required.includes(field)),
  );
  return h(
    "details.card",
    { id: name },
    h("summary", h("code", name)),
    h("div.stack", h("p", prose(description)), table(["Field", "Type", "Meaning"], rows)),
  );
}

async function reference() {
  const { paths, components } = await call("openapi.json");
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
  );
  const tagOf = ({ operation }) => operation.tags[0];
  return [
    [...new Set(routes.map(tagOf))].map((tag) => [
      h("h2", tag),
      routes.filter((one) => tagOf(one) === tag).map(route),
    ]),
    h("h2", "Schemas"),
    Object.entries(components.schemas).map(model),
  ];
}

byId("key").value = storedKey() ?? "";
byId("key").addEventListener("input", ({ target }) => storeKey(target.value.trim()));
load(byId("reference"), "The API's description could not be read.", reference);
