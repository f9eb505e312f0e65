// The grounds that can be made in the page: their measures, their keys in a scene, and what speed
// they ask for. Each hint is for a point mass that coasts, under Earth's gravity.
import { DEGREES, fixed, KMH } from "../data/units";

const G = 9.81;
const RUN_UP = 40; // m

export type Measures = Record<string, number>;

export interface Plan {
  road: Record<string, unknown>;
  /** The start, in m, deg and km/h. */
  x?: number;
  yaw?: number;
  speed?: number;
  hint?: string;
}

export interface GroundKind {
  /** Each one's unit, and its value to begin with. */
  measures: Record<string, [unit: string, value: number]>;
  plan(measures: Measures, mu: number): Plan;
}

const kmh = (speed: number): string => `${fixed(speed * KMH)}\u00a0km/h`;

/** The crest of half a cosine has the curvature h pi^2 / 2 L^2, and is left where v^2 times that
 * exceeds g. */
function planRamp({ Length: length, Height: height, Lip: lip }: Measures): Plan {
  const climb = Math.sqrt(2 * G * height);
  const atCrest = (length / Math.PI) * Math.sqrt((2 * G) / height);
  const fly = Math.hypot(climb, atCrest);
  const leap = atCrest * Math.sqrt((2 * height) / G);
  return {
    road: { ramp: { x_start: RUN_UP, x_top: RUN_UP + length, height, lip } },
    speed: fly * KMH,
    hint:
      `It needs ${kmh(climb)} to coast to the top. At ${kmh(fly)} it leaves the crest, and ` +
      `lands about ${fixed(leap)}\u00a0m beyond it.`,
  };
}

/** v^2 = g R at the top, and so 5 g R at the bottom. */
function planLoop({ Radius: radius }: Measures): Plan {
  const least = Math.sqrt(5 * G * radius);
  return {
    road: { loop: { radius } },
    speed: 1.1 * least * KMH,
    hint: `It needs ${kmh(least)} at the bottom to stay on at the top, and then bears 6 g.`,
  };
}

/** v^2 = g R tan(bank + the angle of friction that is used). */
function planTurn({ Radius: radius, Bank: bank }: Measures, mu: number): Plan {
  const speedAt = (angle: number): number => Math.sqrt(G * radius * Math.tan(angle));
  const steepest = bank / DEGREES + Math.atan(mu);
  const limit = steepest < 1.5 ? ` It slides outwards above ${kmh(speedAt(steepest))}.` : "";
  return {
    road: { banked_turn: { radius, bank: `${bank} deg` } },
    x: radius,
    yaw: 90,
    speed: speedAt(bank / DEGREES) * KMH,
    hint: `At ${kmh(speedAt(bank / DEGREES))} the bank does all the cornering.${limit}`,
  };
}

function planHill({ Height: height, Width: sigma }: Measures): Plan {
  const steepest = (100 * Math.SQRT2 * Math.exp(-0.5) * Math.abs(height)) / sigma;
  return {
    road: { hill: { height, sigma, center: [20 + 2.5 * sigma, 0] } },
    hint: `Its steepest slope is ${fixed(steepest)} %.`,
  };
}

export const GROUNDS: Record<string, GroundKind> = {
  "Level or sloping": {
    measures: { Grade: ["%", 0], Bank: ["%", 0] },
    plan: ({ Grade, Bank }) => ({ road: { grade: `${Grade} %`, bank: `${Bank} %` } }),
  },
  Hill: { measures: { Height: ["m", 4], Width: ["m", 14] }, plan: planHill },
  Ramp: { measures: { Length: ["m", 14], Height: ["m", 1.5], Lip: ["m", 0.5] }, plan: planRamp },
  Loop: { measures: { Radius: ["m", 14] }, plan: planLoop },
  "Banked turn": { measures: { Radius: ["m", 70], Bank: ["deg", 25] }, plan: planTurn },
  Kerb: {
    measures: { Height: ["m", 0.3] },
    plan: ({ Height: height }) => ({ road: { step: { x: RUN_UP / 2, height } } }),
  },
  Trench: {
    measures: { Width: ["m", 1.2], Depth: ["m", 2] },
    plan: ({ Width: width, Depth: depth }) => ({
      road: { trench: { x: RUN_UP / 2, width, depth } },
    }),
  },
  Washboard: {
    measures: { Amplitude: ["m", 0.06], Wavelength: ["m", 5] },
    plan: ({ Amplitude, Wavelength }) => ({
      road: { rough: { amplitude: Amplitude, wavelength: Wavelength } },
    }),
  },
  "ISO 8608 road": {
    measures: { "Class, 0 (A) to 7 (H)": ["", 3] },
    plan: (measures) => ({ road: { iso_class: Object.values(measures)[0] } }),
  },
};

/** A PNG has no coordinates of its own, and an OBJ does not say which way is up. */
export function terrainKind(terrain: string): GroundKind {
  if (/\.png$/i.test(terrain))
    return {
      measures: { Length: ["m", 200], Width: ["m", 200], "Height at white": ["m", 15] },
      plan: ({ Length, Width, "Height at white": top }) => ({
        road: { terrain, size: [Length, Width], height: [0, top] },
      }),
    };
  if (/\.obj$/i.test(terrain))
    return {
      measures: { "Its y is up": ["switch", 0] },
      plan: ({ "Its y is up": turned }) => ({ road: turned ? { terrain, up: "y" } : { terrain } }),
    };
  return { measures: {}, plan: () => ({ road: { terrain } }) };
}
