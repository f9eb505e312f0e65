// What the program says of a scene, in describe.c, solids.c, terrain.c, ruts.c and report.c.

export interface Packed {
  base: number;
  step: number;
  digits: string;
}

export interface Field {
  path: string;
  label: string;
  doc: string;
  unit: string;
  role: "input" | "parameter" | "constant" | "output";
  type:
    | "real"
    | "integer"
    | "bool"
    | "enum"
    | "vector"
    | "transform"
    | "list"
    | "table"
    | "map"
    | "string";
  min: number | null;
  max: number | null;
  choices: string[];
  /** A wire writes it, or it is sealed. */
  locked: boolean;
  array: boolean;
  /** The fields that it stands for hold different values. */
  mixed: boolean;
  numbers: (number | null)[];
  text: string;
  /** Its text as the graph has it. */
  untuned: string;
}

export interface Group {
  path: string;
  label: string;
  doc: string;
  fields: Field[];
}

export interface Component {
  path: string;
  type: string;
  values: Partial<Record<string, (number | null)[]>>;
}

/** The paths of two ports. */
export type Link = [string, string];

/** About its own origin. */
export interface Solid {
  kind: "box" | "sphere" | "cylinder" | "hull";
  /** From its middle along each axis. That of a cylinder is z. */
  extent: [number, number, number];
  /** Of a hull: x, y and z of each corner. */
  points: number[];
}

/** In the frame of the body that has that path. */
export interface Shape {
  body: string;
  center: [number, number, number];
  axes: number[][];
  solid: Solid;
}

export interface Vehicle {
  id: string;
  label: string;
  components: Component[];
  interfaces: Group[];
  shafts: Link[];
  /** Of oil. */
  lines: Link[];
  mounts: Link[];
  shapes: Shape[];
  presets: { name: string; label: string; doc: string }[];
  /** Null if no tuning can say it. */
  tuning: string | null;
}

export interface Channel {
  name: string;
  unit: string;
  vehicle: number;
  logged: boolean;
  discrete: boolean;
}

/** Ropes, and objects that move, have channels under their ids. The counts are of all there are. */
export interface World {
  objects: { id: string; position: number[]; rotation: number[]; solid: Solid }[];
  ropes: string[];
  objectCount: number;
  ropeCount: number;
}

/** Some pieces of ruts, and the number of the one that follows them. */
export interface RutPieces {
  next: number;
  series: Packed[];
}

export interface Scene {
  label: string;
  rate: number;
  fleetSize: number;
  vehicles: Vehicle[];
  world: World | null;
  channels: Channel[];
}

export interface Area {
  x: [number | null, number | null];
  y: [number | null, number | null];
  mu: number;
  material: "rigid" | "sand" | "clay" | "snow";
}

export interface Ground {
  kind: string;
  /** What was done to its data, such as filling gaps. */
  notes: string[];
  start: [number, number, number];
  areas: Area[];
  triangles: Packed[] | null;
  loop: { x: number; z: number; radius: number } | null;
}

export type TilePlace = [size: number, column: number, row: number];

export interface Tile {
  at: TilePlace;
  split: boolean;
  heights: Packed;
}

export interface Curve {
  vehicle: number;
  path: string;
  points: [rpm: number, torque: number, power: number, braking: number][];
}

export const CONTROLS = "vehicle_control";

/** The path of a port's or a field's component, or of a component's assembly. */
export function ownerOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("."), 0));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}

export function ofType(vehicle: Vehicle, ...types: string[]): Component[] {
  return vehicle.components.filter((component) => types.includes(component.type));
}

/** Undefined where the field is absent or unset. */
export function numbersOf(component: Component, name: string): number[] | undefined {
  const numbers = component.values[name];
  return numbers?.every((number) => number !== null) ? numbers : undefined;
}

/** Zero where the field is absent or unset. */
export function numberOf(component: Component, name: string): number {
  return numbersOf(component, name)?.[0] ?? 0;
}

/** What is drawn of a scene that has more, in words; or nothing. */
export function omissionsOf({ vehicles, fleetSize, world }: Scene): string[] {
  const counts = [
    [vehicles.length, fleetSize, "vehicles"],
    [world?.objects.length, world?.objectCount, "objects"],
    [world?.ropes.length, world?.ropeCount, "ropes"],
  ] as const;
  return counts.flatMap(([drawn = 0, all = 0, what]) =>
    drawn < all ? `the first ${drawn} of ${all} ${what}` : [],
  );
}

export function controlOf(vehicle: Vehicle, name: string): Field | undefined {
  return vehicle.interfaces
    .find((group) => group.path === CONTROLS)
    ?.fields.find((field) => field.role === "input" && nameOf(field.path) === name);
}

/** The sets of ports that are joined, directly or through others. */
export function junctionsOf(links: Link[]): string[][] {
  const junctions = new Map<string, string[]>();
  for (const link of links) {
    const joined = [...new Set(link.flatMap((port) => junctions.get(port) ?? [port]))];
    for (const port of joined) junctions.set(port, joined);
  }
  return [...new Set(junctions.values())];
}
