// The materials and the simple solids that things are drawn with, and how they are posed.
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  InstancedMesh,
  LatheGeometry,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  type Object3D,
  Quaternion,
  Vector2,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { type Component, numbersOf } from "../data/scene";
import type { Track } from "../data/track";

export const Y_AXIS = new Vector3(0, 1, 0);

function finish(color: string, specular: string, shininess: number): MeshPhongMaterial {
  return new MeshPhongMaterial({ color, specular, shininess });
}

export const PAINTS = ["#f0a020", "#2f7fd6", "#d6453d", "#e8e8e4", "#2fa88a", "#8a63d2"].map(
  (color) => finish(color, "#303030", 40),
);
export const FRAME = finish("#30343b", "#111111", 20);
export const GLASS = finish("#22384c", "#3c4c60", 30);
export const STEEL = finish("#b4bac2", "#666666", 50);
export const RUBBER = finish("#26272a", "#0c0c0c", 8);
export const SHOE = finish("#8d8a84", "#222222", 20);
export const ROPE = finish("#e8452c", "#111111", 8);
/** Of objects that are fixed, and that move. A face that is level with the ground is seen. */
export const [CONCRETE, MACHINERY] = ["#a9a8a2", "#5f7f96"].map((color) =>
  Object.assign(finish(color, "#111111", 8), {
    polygonOffset: true,
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -2,
  }),
);
export const HEADLAMP = new MeshBasicMaterial({ color: "#fff7dd" });
export const TAIL_LAMP = new MeshBasicMaterial({ color: "#d41e1e" });

export function solid(geometry: BufferGeometry, material: Material): Mesh {
  return Object.assign(new Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

/** Takes it out of the view, and frees what its meshes hold. */
export function dispose(object: Object3D): void {
  object.removeFromParent().traverse((part) => {
    if (part instanceof Mesh) (part as Mesh).geometry.dispose();
    if (part instanceof InstancedMesh) part.dispose();
  });
}

export function vectorOf(component: Component, name: string): Vector3 {
  return new Vector3().fromArray(numbersOf(component, name) ?? [0, 0, 0]);
}

/** These two read the channels from `first` on, at the track's cursor. */
export function vectorAt(track: Track, first: number): Vector3 {
  return new Vector3(track.value(first), track.value(first + 1), track.value(first + 2));
}

export function poseAt(track: Track, first: number, origin: Vector3, object: Object3D): void {
  const [from, to] = [track.before, track.after].map((frame) => {
    const parts = track.columns.slice(first + 3, first + 7).map((column) => column[frame]);
    return new Quaternion().fromArray(parts).normalize();
  });
  object.position.subVectors(vectorAt(track, first), origin);
  object.quaternion.slerpQuaternions(from, to, track.share);
}

/** Makes what runs from 0 to 1 along its y reach a point of its parent's frame. */
export function stretch(object: Object3D, to: Vector3): void {
  const span = to.clone().sub(object.position);
  object.scale.y = Math.max(span.length(), 1e-3);
  object.quaternion.setFromUnitVectors(Y_AXIS, span.normalize());
}

export type Triple = [number, number, number];

export function block(size: Triple, center: Triple, material: Material): Mesh {
  return solid(new BoxGeometry(...size).translate(...center), material);
}

function around(count: number, make: (index: number) => BufferGeometry): BufferGeometry[] {
  return Array.from({ length: count }, (_, i) => make(i).rotateY((2 * Math.PI * i) / count));
}

/** About the y axis. Its tread and its spokes show how it spins. */
export function buildWheel(radius: number, width: number): Group {
  const [r, w, rim] = [radius * 0.975, width / 2, radius * 0.58];
  const shoulder = Math.min(0.3 * w, 0.1 * radius);
  const half = [
    new Vector2(rim, -0.85 * w),
    new Vector2((rim + r) / 2, -w),
    new Vector2(r - shoulder, -w),
    new Vector2(r, shoulder - w),
  ];
  const section = [...half, ...half.map(({ x, y }) => new Vector2(x, -y)).reverse()];
  const lugs = around(36, (i) =>
    new BoxGeometry(0.08 * radius, 0.85 * w, 0.19 * radius).translate(
      0.955 * radius,
      (i % 2 ? 0.5 : -0.5) * w,
      0,
    ),
  );
  const spokes = around(5, () => new BoxGeometry(rim, 1.6 * w, 0.3 * rim).translate(rim / 2, 0, 0));
  const hub = new CylinderGeometry(0.33 * rim, 0.33 * rim, 1.85 * w, 14);
  const lip = [-0.8, -0.88, 0.88, 0.8].map(
    (y, i) => new Vector2((i % 3 ? 1.03 : 0.86) * rim, y * w),
  );
  return new Group().add(
    solid(mergeGeometries([new LatheGeometry(section, 28), ...lugs]), RUBBER),
    solid(new CylinderGeometry(rim, rim, 1.1 * w, 20), FRAME),
    solid(mergeGeometries([hub, new LatheGeometry(lip, 28), ...spokes]), STEEL),
  );
}
