// A world's objects and ropes.
import { CylinderGeometry, Group, InstancedMesh, type Mesh, Object3D, Vector3 } from "three";
import type { World } from "../data/scene";
import type { Track } from "../data/track";
import { CONCRETE, dispose, MACHINERY, poseAt, ROPE, stretch, vectorAt } from "./parts";
import { buildSolid } from "./solids";
import type { Terrain } from "./terrain";

/** Channels that are of no vehicle. */
const OF_THE_WORLD = -1;
const SEGMENTS = 32;
const ROPE_RADIUS = 0.025;
/** From further than this, in metres, a rope is drawn thicker, so that it stays a pixel wide. */
const ROPE_SIGHT = 15;

/**
 * Points along a rope. It hangs as a parabola, but no lower than the floor. The sag is exact for a
 * little slack and for ends that meet, and within 5 % between.
 */
export function hang(
  from: Vector3,
  to: Vector3,
  length: number,
  floorAt: (place: Vector3) => number,
): Vector3[] {
  const distance = from.distanceTo(to);
  const slack = Math.max(length - distance, 0);
  const sag = Math.sqrt((3 * distance * slack) / 8 + slack ** 2 / 4);
  return Array.from({ length: SEGMENTS + 1 }, (_, i) => {
    const share = i / SEGMENTS;
    const point = from.clone().lerp(to, share);
    const lowest = sag ? Math.min(floorAt(point) + ROPE_RADIUS, point.z) : point.z;
    return point.setZ(Math.max(point.z - 4 * sag * share * (1 - share), lowest));
  });
}

function buildRope(): InstancedMesh {
  const segment = new CylinderGeometry(ROPE_RADIUS, ROPE_RADIUS, 1, 6).translate(0, 0.5, 0);
  const mesh = new InstancedMesh(segment, ROPE, SEGMENTS);
  return Object.assign(mesh, { castShadow: true, frustumCulled: false });
}

export class Scenery {
  readonly object = new Group();
  private readonly fixed = new Group();
  /** Each with the first of its channels. */
  private readonly moving: [Mesh, number][] = [];
  private readonly ropes: [InstancedMesh, number][];

  constructor(
    world: World,
    private readonly track: Track,
  ) {
    for (const { id, position, rotation, solid } of world.objects) {
      const pose = track.find(OF_THE_WORLD, `${id}.pose.x`);
      const mesh = buildSolid(solid, pose < 0 ? CONCRETE : MACHINERY, pose >= 0);
      mesh.position.fromArray(position);
      mesh.quaternion.fromArray(rotation);
      (pose < 0 ? this.fixed : this.object).add(mesh);
      if (pose >= 0) this.moving.push([mesh, pose]);
    }
    this.ropes = world.ropes.map((id) => [buildRope(), track.find(OF_THE_WORLD, `${id}.from.x`)]);
    this.object.add(this.fixed, ...this.ropes.map(([mesh]) => mesh));
  }

  /** At the track's cursor. */
  update(terrain: Terrain, eye: Vector3): void {
    this.fixed.position.copy(terrain.origin).negate();
    for (const [mesh, pose] of this.moving) poseAt(this.track, pose, terrain.origin, mesh);
    for (const [mesh, first] of this.ropes) this.lay(mesh, first, terrain, eye);
  }

  private lay(rope: InstancedMesh, first: number, terrain: Terrain, eye: Vector3): void {
    const { track } = this;
    const [length, floor, broken] = [6, 7, 8].map((offset) => track.value(first + offset));
    rope.visible = broken < 0.5;
    if (!rope.visible) return;
    const [from, to] = [first, first + 3].map((at) => vectorAt(track, at).sub(terrain.origin));
    const points = hang(from, to, length, (place) => {
      const heights = [terrain.heightAt(place), floor - terrain.origin.z];
      return heights.find(Number.isFinite) ?? -Infinity;
    });
    const segment = new Object3D();
    for (let i = 0; i < SEGMENTS; i++) {
      segment.position.copy(points[i]);
      segment.scale.setScalar(Math.max(eye.distanceTo(points[i]) / ROPE_SIGHT, 1));
      stretch(segment, points[i + 1]);
      segment.updateMatrix();
      rope.setMatrixAt(i, segment.matrix);
    }
    rope.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    dispose(this.object);
  }
}
