// Boxes, spheres, cylinders and convex hulls: the shapes of bodies, and a world's objects.
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  type Material,
  Matrix4,
  type Mesh,
  SphereGeometry,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import type { Shape, Solid } from "../data/scene";
import { FRAME, solid } from "./parts";

/** A larger one, in metres, is too coarse in the shadow map, and would shade itself. */
const LARGEST_CASTING = 150;
const SIDES = 32;

/** A flat list of x, y and z. */
export function pointsOf(numbers: number[]): Vector3[] {
  return Array.from({ length: numbers.length / 3 }, (_, i) =>
    new Vector3().fromArray(numbers, 3 * i),
  );
}

function geometryOf({ kind, extent: [x, y, z], points }: Solid): BufferGeometry {
  if (kind === "box") return new BoxGeometry(2 * x, 2 * y, 2 * z);
  if (kind === "sphere") return new SphereGeometry(x, SIDES, SIDES / 2);
  if (kind === "cylinder") return new CylinderGeometry(x, x, 2 * z, SIDES).rotateX(Math.PI / 2);
  return new ConvexGeometry(pointsOf(points));
}

/** A line on a round one shows how it turns. */
function stripeOf({ kind, extent: [radius, , half] }: Solid): BufferGeometry | undefined {
  const [proud, arc] = [1.015 * radius, (2 * Math.PI) / SIDES];
  if (kind === "sphere") return new SphereGeometry(proud, 1, SIDES / 2, 0, arc);
  if (kind !== "cylinder") return undefined;
  return new CylinderGeometry(proud, proud, 2 * half, 1, 1, true, 0, arc).rotateX(Math.PI / 2);
}

export function buildSolid(form: Solid, material: Material, turns: boolean): Mesh {
  const mesh = solid(geometryOf(form), material);
  mesh.geometry.computeBoundingSphere();
  mesh.castShadow = (mesh.geometry.boundingSphere?.radius ?? 0) < LARGEST_CASTING;
  const stripe = turns && stripeOf(form);
  return stripe ? mesh.add(solid(stripe, FRAME)) : mesh;
}

/** In its body's frame. */
export function buildShape({ solid: form, center, axes }: Shape, paint: Material): Mesh {
  const [x, y, z] = pointsOf(axes.flat());
  const mesh = buildSolid(form, paint, true);
  mesh.applyMatrix4(new Matrix4().makeBasis(x, y, z).setPosition(new Vector3(...center)));
  return mesh;
}
