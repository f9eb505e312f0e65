export const KMH = 3.6;
export const RPM = 30 / Math.PI;
export const DEGREES = 180 / Math.PI;

export function prettyUnit(unit: string): string {
  return unit.replaceAll("*", "·").replaceAll("^2", "²").replaceAll("^3", "³");
}

/** With no "-0", and a dash for no value. */
export function fixed(value: number, decimals = 0): string {
  if (!Number.isFinite(value)) return "–";
  return (Number(value.toFixed(decimals)) + 0).toFixed(decimals);
}

/** To four figures of `largest`, so that a readout keeps its width. */
export function like(value: number, largest: number): string {
  const decimals = 3 - Math.floor(Math.log10(largest || 1));
  return fixed(value, Math.min(Math.max(decimals, 0), 5));
}

/** Without the last digits' noise. */
export function short(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function extentOf(values: Iterable<number>): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return least <= most ? [least, most] : [0, 0];
}
