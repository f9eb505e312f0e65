import type { Packed } from "./scene";

const BASE = 32;
const ZERO = "0".charCodeAt(0);

/** Reads what web_pack in json.c wrote. A sample without a value is NaN. */
export function unpack({ base, step, digits }: Packed): number[] {
  const samples: number[] = [];
  let [level, slope, code, weight] = [0, 0, 0, 1];
  for (let i = 0; i < digits.length; i++) {
    const digit = digits.charCodeAt(i) - ZERO;
    code += (digit % BASE) * weight;
    weight *= BASE;
    if (digit >= BASE) continue;
    if (code > 0) {
      slope += code % 2 ? (code - 1) / 2 : -code / 2;
      level += slope;
    }
    samples.push(code > 0 ? base + level * step : NaN);
    [code, weight] = [0, 1];
  }
  return samples;
}

/** JSON, deflated, in base 64. */
export async function inflate(text: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}
