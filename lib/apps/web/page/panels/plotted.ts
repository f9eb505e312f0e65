// What is plotted of a vehicle.
import { CONTROLS, ofType, type Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { DEGREES, KMH, prettyUnit } from "../data/units";

const MAX_LINES = 10;
const MAX_LOGGED_PLOTS = 40;

export interface PlotDef {
  title: string;
  unit: string;
  /** From the channels' unit to that. */
  scale: number;
  lines: { label: string; channel: number }[];
}

export function standardPlots(vehicle: Vehicle, index: number, track: Track): PlotDef[] {
  const lines = (types: string[], name: string): PlotDef["lines"] =>
    ofType(vehicle, ...types).map(({ path }) => ({
      label: path,
      channel: track.find(index, `${path}.${name}`),
    }));
  const named = (owner: string, names: Record<string, string>): PlotDef["lines"] =>
    Object.entries(names).map(([label, name]) => ({
      label,
      channel: track.find(index, `${owner}.${name}`),
    }));
  const chassis = ofType(vehicle, "chassis").at(0)?.path ?? "";
  const pedals = { throttle: "throttle", brake: "brake_input", steering: "steering_input" };
  const defs: [string, string, number, PlotDef["lines"]][] = [
    ["Speed", "km/h", KMH, lines(["chassis"], "vx")],
    ["Engine speed", "rpm", 1, lines(["engine", "electric_motor"], "rpm")],
    ["Gear", "", 1, lines(["transmission"], "gear")],
    ["Wheel loads", "kN", 1e-3, lines(["wheel", "track"], "load")],
    ["Slip ratio", "%", 100, lines(["wheel", "track"], "slip_ratio")],
    ["Slip angle", "deg", DEGREES, lines(["wheel"], "slip_angle")],
    ["Suspension travel", "mm", 1000, lines(["wheel"], "travel")],
    ["Acceleration", "m/s²", 1, named(chassis, { forward: "ax", left: "ay" })],
    ["Controls", "%", 100, named(CONTROLS, pedals)],
  ];
  return defs
    .map(([title, unit, scale, all]) => {
      return { title, unit, scale, lines: all.filter(({ channel }) => channel >= 0) };
    })
    .filter((def) => def.lines.length);
}

/** The log's columns, of every vehicle. Those of one name and unit share a plot. */
export function loggedPlots(track: Track): PlotDef[] {
  const defs: PlotDef[] = [];
  track.channels.forEach(({ name, unit: declared, logged }, channel) => {
    if (!logged) return;
    const title = `Logged: ${/[^.]+(\.\d+)?$/.exec(name)?.[0].replace(/\.\d+$/, "") ?? name}`;
    const unit = prettyUnit(declared);
    const line = { label: name, channel };
    const shared = defs.find(
      (each) => each.title === title && each.unit === unit && each.lines.length < MAX_LINES,
    );
    if (shared) shared.lines.push(line);
    else defs.push({ title, unit, scale: 1, lines: [line] });
  });
  return defs.slice(0, MAX_LOGGED_PLOTS);
}
