// The person at the page, as the driver of one vehicle.
import { controlOf, CONTROLS, numbersOf, ofType, type Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import type { Controls } from "./controls";

/** The transmission's modes in which a gear is a limit, by their places among its choices. */
const AUTOMATIC_MODES = [0, 3];

export class Driver {
  /** Has taken the vehicle over from the scene. */
  engaged = false;
  /** Of a vehicle that has no gears, and reverses by a negative throttle. */
  private backwards = false;
  private readonly top: number;
  private readonly forward: number;

  constructor(
    private readonly vehicle: Vehicle,
    private readonly index: number,
    private readonly track: Track,
    private readonly set: (path: string, text: string) => void,
  ) {
    const box = ofType(vehicle, "transmission").at(0);
    this.top = (box && numbersOf(box, "gear_ratios")?.length) ?? 1;
    this.forward = box && AUTOMATIC_MODES.includes(numbersOf(box, "mode")?.[0] ?? 0) ? this.top : 1;
  }

  /** NaN if it has no gears. */
  private get gear(): number {
    return Math.min(this.track.read(this.index, `${CONTROLS}.gear_selection`), this.top);
  }

  private select(gear: number): void {
    if (!Number.isNaN(this.gear)) this.set(`${CONTROLS}.gear_selection`, String(gear));
  }

  shift(by: number): void {
    this.engaged = true;
    this.select(Math.min(Math.max(this.gear + by, -1), this.top));
  }

  reverse(): void {
    this.engaged = true;
    this.backwards = Number.isNaN(this.gear) && !this.backwards;
    this.select(this.gear < 0 ? this.forward : -1);
  }

  /** The values to send, once a control has been touched. That also takes it out of neutral. */
  work(controls: Controls, elapsed: number): Record<string, number> | undefined {
    const chassis = ofType(this.vehicle, "chassis").at(0)?.path ?? "";
    const touched = controls.update(elapsed, this.track.read(this.index, `${chassis}.vx`));
    if (touched && !this.engaged && this.track.times.length) {
      this.engaged = true;
      if (this.gear === 0) this.select(this.forward);
    }
    const reverses = this.backwards && (controlOf(this.vehicle, "throttle")?.min ?? 0) < 0;
    const throttle = controls.values.throttle * (reverses ? -1 : 1);
    return this.engaged ? { ...controls.values, throttle } : undefined;
  }
}
