// The materials and the simple solids that vehicles are drawn with.
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  LatheGeometry,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  Vector2,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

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
export const HEADLAMP = new MeshBasicMaterial({ color: "#fff7dd" });
export const TAIL_LAMP = new MeshBasicMaterial({ color: "#d41e1e" });

export function solid(geometry: BufferGeometry, material: Material): Mesh {
  return Object.assign(new Mesh(geometry, material), { castShadow: true, receiveShadow: true });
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
