// How the value of an interface's field is put to people.
import type { Field } from "../data/scene";
import { DEGREES, extentOf, prettyUnit, short } from "../data/units";
import { h } from "./dom";

/** An output that is smaller is shown as zero. */
const NOISE = 1e-9;

/** Angles are shown in degrees. */
export function scaleOf(field: Field): number {
  return field.type === "real" && field.unit === "rad" ? DEGREES : 1;
}

export function unitOf(field: Field): string {
  return scaleOf(field) === 1 ? prettyUnit(field.unit) : "deg";
}

/** One of its texts, with its numbers rounded and in the unit that is shown. */
export function shown(field: Field, text: string): string {
  if (["string", "enum"].includes(field.type)) return text;
  const least = field.role === "output" ? NOISE : 0;
  return text.replace(/-?\d[\d.]*(e[-+]?\d+)?/g, (number) =>
    short(Math.abs(Number(number)) < least ? 0 : Number(number) * scaleOf(field)),
  );
}

/** A map's rows under their axis, with each value shaded by its size. */
export function mapTable(field: Field): HTMLElement {
  const numbers = field.numbers.map((number) => number ?? 0);
  const width = (numbers[0] ?? 0) + 1;
  const isValue = (i: number): boolean => i > width && i % width > 0;
  const [low, high] = extentOf(numbers.filter((_, i) => isValue(i)));
  const cells = numbers.map((number, i) => {
    const cell = h(isValue(i) ? "td" : "th", {}, i ? short(number) : "");
    cell.style.setProperty("--share", `${(50 * (number - low)) / (high - low || 1)}%`);
    return cell;
  });
  const rows = cells.flatMap((_, i) =>
    i % width ? [] : h("tr", {}, ...cells.slice(i, i + width)),
  );
  const table = h("table", { ariaLabel: field.path }, ...rows);
  return h("div", { className: "chart-table" }, rows.length ? table : "none");
}
