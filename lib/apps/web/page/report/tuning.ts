// The tuning that a run began with.
import type { Field, Vehicle } from "../data/scene";
import { card, h } from "../panels/dom";
import { mapTable, shown, unitOf } from "../panels/fields";

function row(field: Field): HTMLElement {
  const changed = field.text !== field.untuned;
  const remark = changed
    ? `graph: ${shown(field, field.untuned)}`
    : field.mixed
      ? "first of several"
      : "";
  return h(
    "tr",
    { className: changed ? "changed" : "", title: `${field.path}\n${field.doc}` },
    h("th", {}, field.label),
    h(
      "td",
      {},
      field.type === "map" ? mapTable(field) : shown(field, field.text),
      h("small", {}, remark),
    ),
    h("td", { className: "unit" }, unitOf(field)),
  );
}

export function tuningUsed(vehicle: Vehicle): HTMLElement[] {
  const tuning = vehicle.tuning ?? "Those in the tables, which no one tuning can say.";
  const isTuned = tuning.split("\n").some((line) => /^[^#\s{]/.test(line));
  const changes = isTuned
    ? h("pre", {}, tuning)
    : h("p", { className: "hint" }, "None: the run began with the graph's own values.");
  const tables = vehicle.interfaces.flatMap(({ label, fields }) => {
    const rows = fields.filter(({ role }) => role === "parameter" || role === "constant").map(row);
    return rows.length ? card(label, "", h("table", {}, ...rows)) : [];
  });
  return [card("Changes from the graph", "", changes), ...tables];
}
