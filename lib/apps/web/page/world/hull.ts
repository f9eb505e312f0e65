// A body's box, dressed up: arches over its wheels, and on the chassis a cab and lamps.
import {
  BoxGeometry,
  ExtrudeGeometry,
  Group,
  type Material,
  type Mesh,
  Shape,
  Vector3,
} from "three";
import { block, FRAME, GLASS, HEADLAMP, solid, TAIL_LAMP } from "./parts";

const ARCH_CLEARANCE = 1.17; // of a wheel's radius
const PROFILE_POINTS = 160;

/** A wheel at rest, from the middle of the box. */
export interface Arch {
  hub: Vector3;
  radius: number;
  width: number;
}

/** A chassis with more wheels or more mass than a car has its cab at the front, unless a body is
 * the cab. */
export type Style = "car" | "truck" | "cab" | "plain";

/** The box's lower part, up to the height `belt`. */
function buildSides(size: Vector3, belt: number, arches: Arch[], paint: Material): Mesh {
  const edge = Math.min(size.x, size.y, size.z) * 0.04;
  const [nose, floor, top] = [size.x / 2 - edge, edge - size.z / 2, belt - edge];
  const rake = Math.min(top - floor, size.x) * 0.3;
  const profile = new Shape().moveTo(nose, top - rake / 2).lineTo(nose - rake, top);
  profile.lineTo(-nose, top);
  for (let i = 0; i <= PROFILE_POINTS; i++) {
    const x = nose * ((2 * i) / PROFILE_POINTS - 1);
    const over = arches.map(({ hub, radius }) => {
      const squared = (ARCH_CLEARANCE * radius + edge) ** 2 - (x - hub.x) ** 2;
      return squared > 0 ? hub.z + Math.sqrt(squared) : floor;
    });
    const overhang = floor + Math.max(Math.abs(x) - nose + rake, 0);
    profile.lineTo(x, Math.min(Math.max(overhang, ...over), top - rake * 0.55));
  }
  const depth = size.y - 2 * edge;
  const options = { depth, bevelSize: edge, bevelThickness: edge, bevelSegments: 2 };
  const geometry = new ExtrudeGeometry(profile, options).translate(0, 0, -depth / 2);
  return solid(geometry.rotateX(Math.PI / 2), paint);
}

/** A level rectangle, even about y = 0. */
type Deck = [rear: number, front: number, width: number, z: number];

function loft(low: Deck, high: Deck, material: Material): Mesh {
  const geometry = new BoxGeometry();
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) {
    const [rear, front, width, z] = position.getZ(i) > 0 ? high : low;
    position.setXYZ(i, position.getX(i) > 0 ? front : rear, position.getY(i) * width, z);
  }
  geometry.computeVertexNormals();
  return solid(geometry, material);
}

/** Glass between two decks, with pillars at its corners and a roof. */
function buildCab(low: Deck, high: Deck, paint: Material): Mesh[] {
  const at = (share: number, outset: number): Deck => {
    const [rear, front, width, z] = low.map((from, i) => from + (high[i] - from) * share);
    return [rear - outset, front + outset, width + 2 * outset, z];
  };
  const post = 0.045 * low[2];
  const pillar = (along: number, side: number): Mesh => {
    const ends = [low, high].map(([rear, front, , z]): Deck => {
      const x = rear + (front - rear - post) * along;
      return [x, x + post, post, z];
    });
    const mesh = loft(ends[0], ends[1], paint);
    const { position } = mesh.geometry.attributes;
    for (let i = 0; i < position.count; i++) {
      const width = (position.getZ(i) > (low[3] + high[3]) / 2 ? high : low)[2];
      position.setY(i, position.getY(i) + (side * (width - post)) / 2);
    }
    return mesh;
  };
  return [
    loft(at(0, -post / 6), at(0.9, -post / 6), GLASS),
    loft(at(0.86, 0.005), at(1.01, 0.005), paint),
    ...[0, 0.45, 1].flatMap((along) => [pillar(along, 1), pillar(along, -1)]),
  ];
}

function buildTop(size: Vector3, belt: number, style: Style, paint: Material): Mesh[] {
  const { x, y } = size;
  const roof = size.z / 2;
  if (style === "car")
    return buildCab(
      [-0.42 * x, 0.24 * x, 0.95 * y, belt],
      [-0.3 * x, 0.07 * x, 0.8 * y, roof],
      paint,
    );
  if (style === "cab")
    return buildCab(
      [-0.49 * x, 0.4 * x, 0.95 * y, belt],
      [-0.48 * x, 0.32 * x, 0.88 * y, roof],
      paint,
    );
  const lid = belt + 0.75 * (roof - belt);
  const ribs = [-0.42, -0.31, -0.2, -0.09, 0.02].map((at) =>
    block([0.02 * x, 0.74 * y, 0.04 * size.z], [at * x, 0, lid], FRAME),
  );
  return [
    ...buildCab([0.1 * x, 0.43 * x, 0.95 * y, belt], [0.11 * x, 0.35 * x, 0.82 * y, roof], paint),
    loft([-0.49 * x, 0.08 * x, 0.95 * y, belt], [-0.46 * x, 0.07 * x, 0.82 * y, lid], paint),
    ...ribs,
  ];
}

function buildLamps({ x, y, z }: Vector3, belt: number): Mesh[] {
  const height = belt - 0.33 * (belt + z / 2);
  const lamps = [-0.36 * y, 0.36 * y].flatMap((side) => [
    block([0.04, 0.15 * y, 0.075 * z], [x / 2, side, height], HEADLAMP),
    block([0.04, 0.13 * y, 0.06 * z], [-x / 2, side, height], TAIL_LAMP),
  ]);
  const bumpers = [-x / 2, x / 2].map((end) =>
    block([0.09, 0.94 * y, 0.09 * z], [end, 0, height - 0.14 * z], FRAME),
  );
  return [...lamps, ...bumpers, block([0.03, 0.48 * y, 0.1 * z], [x / 2, 0, height], FRAME)];
}

/** About the middle of the box. */
export function buildHull(size: Vector3, arches: Arch[], style: Style, paint: Material): Group {
  const belt = size.z * (style === "plain" ? 0.5 : style === "car" ? 0.07 : 0.12);
  const covered = arches.filter(({ hub, width }) => Math.abs(hub.y) - width / 2 < size.y / 2);
  const hull = new Group().add(buildSides(size, belt, covered, paint));
  if (covered.length) {
    const inner = Math.min(...covered.map(({ hub, width }) => Math.abs(hub.y) - 0.9 * width));
    const height = 0.94 * (belt + size.z / 2);
    const width = Math.min(Math.max(2 * inner, 0.1 * size.y), 0.9 * size.y);
    hull.add(block([0.86 * size.x, width, height], [0, 0, (height - size.z) / 2], FRAME));
  }
  if (style !== "plain") hull.add(...buildTop(size, belt, style, paint), ...buildLamps(size, belt));
  return hull;
}
