import type { Channel } from "./scene";

/** The channels' values over time, and a cursor in them. Channel 0 is the time. */
export class Track {
  private readonly indices = new Map<string, number>();
  time = 0;
  /** The cursor lies `share` of the way from the frame `before` to the frame `after`. */
  before = 0;
  after = 0;
  share = 0;

  constructor(
    readonly channels: Channel[],
    readonly columns: number[][] = channels.map(() => []),
  ) {
    channels.forEach(({ vehicle, name, logged }, index) => {
      if (!logged) this.indices.set(`${vehicle}/${name}`, index);
    });
  }

  get times(): number[] {
    return this.columns[0];
  }

  get end(): number {
    return this.times.at(-1) ?? 0;
  }

  /** -1 if there is none. */
  find(vehicle: number, name: string): number {
    return this.indices.get(`${vehicle}/${name}`) ?? -1;
  }

  /** It replaces a frame of the same time. */
  append(frame: (number | null)[]): void {
    if (frame[0] === this.times.at(-1)) for (const column of this.columns) column.pop();
    this.columns.forEach((column, index) => column.push(frame[index] ?? NaN));
  }

  forgetBefore(time: number): void {
    const count = this.frameAt(time);
    for (const column of this.columns) column.splice(0, count);
    this.seek(this.time);
  }

  /** The last frame that is not after a time, or else the first. */
  frameAt(time: number): number {
    let [low, high] = [0, this.times.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  seek(time: number): void {
    const { times } = this;
    this.time = Math.min(Math.max(time, times.at(0) ?? 0), this.end);
    this.before = this.frameAt(this.time);
    this.after = Math.min(this.before + 1, Math.max(times.length - 1, 0));
    const span = times[this.after] - times[this.before];
    this.share = span > 0 ? (this.time - times[this.before]) / span : 0;
  }

  /** At the cursor; NaN for the channel -1. */
  value(channel: number): number {
    if (channel < 0) return NaN;
    const column = this.columns[channel];
    const share = this.channels[channel].discrete ? 0 : this.share;
    const from = column.at(this.before) ?? NaN;
    return share ? from + (column[this.after] - from) * share : from;
  }

  read(vehicle: number, name: string): number {
    return this.value(this.find(vehicle, name));
  }
}
