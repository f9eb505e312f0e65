// The ground: its own triangles, a loop, or a quadtree of tiles that is finest near the vehicle.
import {
  BufferGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  FrontSide,
  Group,
  Mesh,
  type MeshLambertMaterial,
  Vector3,
} from "three";
import type { Ground, Packed, Tile, TilePlace } from "../data/scene";
import { unpack } from "../data/unpack";
import { GROUND_ORDER, surfaceMaterial } from "./surface";
import { Heights } from "./tile";

const LARGEST_TILE = 1024;
/** A tile is split when the vehicle is within this many of its sizes. */
const REACH = 0.9;
const KEPT_MESHES = 900;
/** Of a ground that has no end, this much is drawn each way, in metres. */
const STEP_EXTENT = 3000;
const LOOP_MARGIN = 4;
const AS_GROUND = { receiveShadow: true, renderOrder: GROUND_ORDER };
/** A larger triangle is too coarse in the shadow map, and would shade itself. */
const LONGEST_CASTING_EDGE = 300;

/** Gives a tile if it has it, and may begin to fetch it if not. */
export type TileSource = (place: TilePlace) => Tile | undefined;

interface Built {
  mesh: Mesh;
  heights: Heights;
}

function meshGeometry(series: Packed[], origin: Vector3, extent: number): BufferGeometry {
  const columns = series.map(unpack);
  const positions = new Float32Array(9 * columns[0].length).map((_, n) => {
    const value = columns[n % 9][Math.floor(n / 9)] - origin.getComponent(n % 3);
    return Math.min(Math.max(value, -extent), extent);
  });
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new Float32BufferAttribute(positions, 3));
  geometry.computeVertexNormals();
  return geometry;
}

/** A trench's floor would look like the ground beside it, so all that is below its rim is dark. */
function shadeTrench(geometry: BufferGeometry): void {
  const { position } = geometry.attributes;
  const heights = Array.from({ length: position.count }, (_, i) => position.getZ(i));
  const rim = Math.max(...heights);
  const colors = heights.map((_, i) => {
    const triangle = heights.slice(i - (i % 3), i - (i % 3) + 3);
    return Math.min(...triangle) < rim ? [0.5, 0.33, 0.33] : [1, 1, 1];
  });
  geometry.setAttribute("color", new Float32BufferAttribute(colors.flat(), 3));
}

function longestEdge({ attributes: { position } }: BufferGeometry): number {
  const [from, to] = [new Vector3(), new Vector3()];
  let longest = 0;
  for (let i = 0; i < position.count; i++) {
    from.fromBufferAttribute(position, i);
    to.fromBufferAttribute(position, i % 3 === 2 ? i - 2 : i + 1);
    longest = Math.max(longest, from.distanceTo(to));
  }
  return longest;
}

export class Terrain {
  readonly object = new Group();
  /** Everything is drawn relative to this, since map coordinates are too large for a GPU. */
  readonly origin: Vector3;
  private readonly material: MeshLambertMaterial;
  private readonly built = new Map<Tile, Built>();
  private readonly whole?: Mesh;
  private shown: Built[] = [];

  constructor(
    readonly ground: Ground,
    private readonly source: TileSource,
  ) {
    const { start, triangles, loop, areas, kind } = ground;
    this.origin = new Vector3(...start).divideScalar(100).round().multiplyScalar(100);
    this.material = surfaceMaterial(areas, this.origin);
    if (triangles) {
      const extent = kind === "step" || kind === "trench" ? STEP_EXTENT : Infinity;
      this.whole = new Mesh(meshGeometry(triangles, this.origin, extent), this.material);
      this.material.vertexColors = kind === "trench";
      if (kind === "trench") shadeTrench(this.whole.geometry);
      this.whole.castShadow = longestEdge(this.whole.geometry) < LONGEST_CASTING_EDGE;
    } else if (loop) {
      const tube = new CylinderGeometry(loop.radius, loop.radius, 1, 180, 1, true);
      this.whole = new Mesh(tube, this.material);
      this.whole.position.set(loop.x, 0, loop.z).sub(this.origin);
    } else {
      this.material.side = FrontSide;
    }
    if (this.whole) this.object.add(Object.assign(this.whole, AS_GROUND));
  }

  /** A loop is endless along y, so only the width that the vehicles use is drawn. */
  update(focus: Vector3, vehicles: Vector3[]): void {
    if (!this.whole) {
      this.chooseTiles(focus.clone().add(this.origin));
    } else if (this.ground.loop && vehicles.length) {
      const across = vehicles.map(({ y }) => y);
      const [right, left] = [Math.min(...across), Math.max(...across)];
      this.whole.position.y = (left + right) / 2;
      this.whole.scale.y = left - right + 2 * LOOP_MARGIN;
    }
  }

  /** As it is drawn; -Infinity if that is not known. */
  heightAt({ x, y }: Vector3): number {
    for (const { mesh, heights } of this.shown) {
      const [u, v] = [x - mesh.position.x, y - mesh.position.y];
      if (Math.min(u, v) < 0 || Math.max(u, v) > heights.size) continue;
      const z = heights.height(u, v) - this.origin.z;
      return Number.isNaN(z) ? -Infinity : z;
    }
    return -Infinity;
  }

  dispose(): void {
    for (const { mesh } of this.built.values()) mesh.geometry.dispose();
    this.whole?.geometry.dispose();
    this.material.dispose();
  }

  private chooseTiles(focus: Vector3): void {
    const [column, row] = [focus.x, focus.y].map((at) => Math.floor(at / LARGEST_TILE));
    const roots = [4, 0, 1, 2, 3, 5, 6, 7, 8].map((k) =>
      this.source([LARGEST_TILE, column + (k % 3) - 1, row + Math.floor(k / 3) - 1]),
    );
    const leaves = roots.flatMap((root) => (root ? this.leavesOf(root, focus) : []));
    this.shown = leaves.map((tile) => this.built.get(tile) ?? this.build(tile));
    this.object.clear();
    for (const { mesh } of this.shown) this.object.add(mesh);
    for (const [tile, { mesh }] of this.built) {
      if (this.built.size <= KEPT_MESHES) break;
      if (mesh.parent) continue;
      mesh.geometry.dispose();
      this.built.delete(tile);
    }
  }

  private leavesOf(tile: Tile, focus: Vector3): Tile[] {
    const [size, column, row] = tile.at;
    const away = Math.max(
      Math.abs(focus.x / size - column - 0.5),
      Math.abs(focus.y / size - row - 0.5),
    );
    if (!tile.split || away - 0.5 > REACH) return [tile];
    const quarters = [0, 1, 2, 3].map((k) =>
      this.source([size / 2, 2 * column + (k % 2), 2 * row + (k >> 1)]),
    );
    return quarters.every((quarter) => quarter !== undefined)
      ? quarters.flatMap((quarter) => this.leavesOf(quarter, focus))
      : [tile];
  }

  private build(tile: Tile): Built {
    const [size, column, row] = tile.at;
    const heights = new Heights(tile);
    const mesh = new Mesh(heights.geometry(this.origin.z), this.material);
    mesh.position.set(column * size - this.origin.x, row * size - this.origin.y, 0);
    Object.assign(mesh, AS_GROUND);
    const built = { mesh, heights };
    this.built.set(tile, built);
    return built;
  }
}
