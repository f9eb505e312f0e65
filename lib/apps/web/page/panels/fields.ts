// How the value of an interface's field is put to people.
import type { Field } from "../data/scene";
import { DEGREES, prettyUnit, short } from "../data/units";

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
  return text.replace(/-?\d[\d.]*(e[-+]?\d+)?/g, (number) =>
    short(Number(number) * scaleOf(field)),
  );
}
