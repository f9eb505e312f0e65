// One square of sampled ground, as terrain.c sends it.
import { BufferGeometry, Float32BufferAttribute, Vector3 } from "three";
import type { Tile } from "../data/scene";
import { unpack } from "../data/unpack";

const CELLS = 32;
const SIDE = CELLS + 3;
/** How far a coarser mesh may miss the samples, in metres. */
const TOLERANCE = 0.003;

export class Heights {
  private readonly samples: number[];
  readonly size: number;

  constructor(tile: Tile) {
    this.samples = unpack(tile.heights);
    this.size = tile.at[0];
  }

  /** Each index runs from -1 to CELLS + 1. */
  private at(i: number, j: number): number {
    return this.samples[(j + 1) * SIDE + i + 1];
  }

  /** Between every `stride`th sample. */
  private between(u: number, v: number, stride: number): number {
    const corner = (at: number): number =>
      Math.min(Math.floor(at / stride) * stride, CELLS - stride);
    const [i, j] = [corner(u), corner(v)];
    const [s, t] = [(u - i) / stride, (v - j) / stride];
    const along = (row: number): number => this.at(i, row) * (1 - s) + this.at(i + stride, row) * s;
    return along(j) * (1 - t) + along(j + stride) * t;
  }

  /** From the tile's own corner. */
  height(x: number, y: number): number {
    return this.between((x / this.size) * CELLS, (y / this.size) * CELLS, 1);
  }

  private isFaithful(stride: number): boolean {
    for (let j = 0; j <= CELLS; j++)
      for (let i = 0; i <= CELLS; i++)
        if (!(Math.abs(this.between(i, j, stride) - this.at(i, j)) <= TOLERANCE)) return false;
    return true;
  }

  private normal(i: number, j: number): number[] {
    const dx = this.at(i - 1, j) - this.at(i + 1, j) || 0;
    const dy = this.at(i, j - 1) - this.at(i, j + 1) || 0;
    return new Vector3(dx, dy, (2 * this.size) / CELLS).normalize().toArray();
  }

  /** With as few triangles as will do, and a skirt that hides the cracks beside coarser tiles. */
  geometry(zero: number): BufferGeometry {
    const stride = [16, 4, 2].find((each) => this.isFaithful(each)) ?? 1;
    const [cell, count] = [this.size / CELLS, CELLS / stride + 3];
    const [positions, normals, corners]: number[][] = [[], [], []];
    const present: boolean[] = [];
    for (let n = 0; n < count * count; n++) {
      const [u, v] = [((n % count) - 1) * stride, (Math.floor(n / count) - 1) * stride];
      const [i, j] = [u, v].map((index) => Math.min(Math.max(index, 0), CELLS));
      const z = this.at(i, j) - zero - (i === u && j === v ? 0 : cell);
      positions.push(i * cell, j * cell, z || 0);
      normals.push(...this.normal(i, j));
      present.push(!Number.isNaN(z));
      const quad = [n - count - 1, n - count, n, n - 1];
      if (u >= 0 && v >= 0 && quad.every((index) => present[index]))
        corners.push(quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]);
    }
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(positions, 3))
      .setAttribute("normal", new Float32BufferAttribute(normals, 3))
      .setIndex(corners);
  }
}
