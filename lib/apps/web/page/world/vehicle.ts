// A vehicle, drawn from its graph: a hull for each body that has a box, wheels, and beams that join
// each body to its joints and its wheels.
import {
  Box3,
  BoxGeometry,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  type Object3D,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import {
  type Component,
  junctionsOf,
  numbersOf,
  ofType,
  ownerOf,
  type Vehicle,
} from "../data/scene";
import type { Track } from "../data/track";
import { type Arch, buildHull } from "./hull";
import { buildWheel, FRAME, PAINTS, solid, STEEL } from "./parts";

const AXLE = new Vector3(0, 1, 0);
const HEAVIEST_CAR = 3500; // kg

interface Body {
  component: Component;
  object: Group;
  /** The first of its pose's channels. */
  pose: number;
  center: Vector3;
  /** Of its beams, m. */
  thickness: number;
}

interface Wheel {
  object: Group;
  tire: Group;
  pose: number;
  speed: number;
}

/** Runs from a point of a body to wherever another object is. */
interface Beam {
  mesh: Mesh;
  from: Vector3;
  to: Object3D;
}

function vectorOf(component: Component, name: string): Vector3 {
  return new Vector3().fromArray(numbersOf(component, name) ?? [0, 0, 0]);
}

function numberOf(component: Component, name: string): number {
  return numbersOf(component, name)?.[0] ?? 0;
}

function archOf(wheel: Component): Arch {
  const radius = numberOf(wheel, "radius");
  const width = numberOf(wheel, "width") || radius / 2;
  return { hub: vectorOf(wheel, "rest_transform"), radius, width };
}

/** For a chassis that has no box: one that spans its wheels, or that would have its inertia. */
function guessBox(chassis: Component, arches: Arch[]): Box3 {
  const box = new Box3();
  for (const { hub, radius } of arches) {
    box.expandByPoint(hub.clone().add(new Vector3(1.6 * radius, 0.2, 3.2 * radius)));
    box.expandByPoint(hub.clone().sub(new Vector3(1.6 * radius, 0.2, 0.2 * radius)));
  }
  if (!box.isEmpty()) return box;
  const inertia = vectorOf(chassis, "inertia").divideScalar(numberOf(chassis, "mass"));
  const sum = inertia.x + inertia.y + inertia.z;
  const sides = inertia.toArray().map((own) => Math.sqrt(Math.max(6 * (sum - 2 * own), 0.01)));
  return box.setFromCenterAndSize(vectorOf(chassis, "center_of_mass"), new Vector3(...sides));
}

export class VehicleModel {
  readonly object = new Group();
  readonly chassis?: Body;
  private readonly bodies: Body[];
  private readonly wheels: Wheel[] = [];
  private readonly beams: Beam[] = [];
  private readonly carriers = new Map<string, Body>();
  private readonly paint: Material;
  private time: number;

  constructor(
    vehicle: Vehicle,
    private readonly index: number,
    private readonly track: Track,
  ) {
    this.paint = PAINTS[index % PAINTS.length];
    this.time = track.time;
    this.bodies = ofType(vehicle, "chassis", "body").map((component) => this.addBody(component));
    this.chassis = this.bodies.find(({ component }) => component.type === "chassis");
    for (const ports of junctionsOf(vehicle.mounts)) {
      const body = this.bodies.find(({ component }) => ports.includes(`${component.path}.body`));
      if (body) for (const port of ports) this.carriers.set(port, body);
    }
    for (const body of this.bodies) {
      const own = ofType(vehicle, "wheel").filter(
        ({ path }) => this.carriers.get(`${path}.mount`) === body,
      );
      this.dress(body, own.map(archOf));
      for (const wheel of own) this.addWheel(wheel, body);
    }
    for (const joint of vehicle.components) if (joint.values.anchor) this.addJoint(joint);
  }

  private addBody(component: Component): Body {
    const object = new Group();
    this.object.add(object);
    return {
      component,
      object,
      pose: this.track.find(this.index, `${component.path}.pose.x`),
      center: vectorOf(component, "center_of_mass"),
      thickness: Math.min(0.03 * Math.cbrt(numberOf(component, "mass")), 0.5),
    };
  }

  private dress(body: Body, arches: Arch[]): void {
    const { component } = body;
    const [size, center] = [vectorOf(component, "size"), vectorOf(component, "size_center")];
    if (!size.x && body !== this.chassis) {
      const knuckle = solid(new SphereGeometry(0.72 * body.thickness, 14, 10), this.paint);
      knuckle.position.copy(body.center);
      body.object.add(knuckle);
      return;
    }
    if (!size.x) {
      const box = guessBox(component, arches);
      box.getSize(size);
      box.getCenter(center);
    }
    const isCar = arches.length <= 4 && numberOf(component, "mass") <= HEAVIEST_CAR;
    const style = body !== this.chassis ? "plain" : isCar ? "car" : "truck";
    const centered = arches.map((arch) => ({ ...arch, hub: arch.hub.clone().sub(center) }));
    const hull = buildHull(size, centered, style, this.paint);
    hull.position.copy(center);
    body.object.add(hull);
    body.center.copy(center).setZ(center.z - 0.4 * size.z);
    body.thickness = Math.min(body.thickness, 0.12 * size.z);
  }

  private addBeam(body: Body, from: Vector3, to: Object3D, thickness: number): void {
    const isBare = body !== this.chassis && !numbersOf(body.component, "size");
    const geometry = new BoxGeometry(thickness, 1, thickness).translate(0, 0.5, 0);
    const mesh = solid(geometry, isBare ? this.paint : FRAME);
    mesh.position.copy(from);
    body.object.add(mesh);
    this.beams.push({ mesh, from, to });
  }

  private addWheel(component: Component, carrier: Body): void {
    const { hub, radius, width } = archOf(component);
    const tire = buildWheel(radius, width);
    const object = new Group().add(tire);
    const [pose, speed] = ["pose.x", "speed"].map((name) =>
      this.track.find(this.index, `${component.path}.${name}`),
    );
    this.chassis?.object.add(object);
    this.wheels.push({ object, tire, pose, speed });
    const isBare = !numbersOf(carrier.component, "size");
    const from = isBare ? carrier.center : carrier.center.clone().setX(hub.x);
    this.addBeam(carrier, from, object, 0.3 * radius);
  }

  /** An anchor is given in the frame of its assembly, and so is a body's position. */
  private addJoint(joint: Component): void {
    const ends = ["child", "parent"].flatMap(
      (port) => this.carriers.get(`${joint.path}.${port}`) ?? [],
    );
    if (!ends.length) return;
    const host = ends.find(({ component }) => ownerOf(component.path) === ownerOf(joint.path));
    const radius = 0.6 * Math.min(...ends.map(({ thickness }) => thickness));
    const geometry = ["ball", "fixed"].includes(joint.type)
      ? new SphereGeometry(radius, 14, 10)
      : new CylinderGeometry(radius, radius, 3.5 * radius, 14);
    const pin = solid(geometry, STEEL);
    if (host)
      pin.position.subVectors(vectorOf(joint, "anchor"), vectorOf(host.component, "position"));
    if (joint.values.axis)
      pin.quaternion.setFromUnitVectors(AXLE, vectorOf(joint, "axis").normalize());
    (host ?? ends[0]).object.add(pin);
    for (const body of ends) this.addBeam(body, body.center, pin, body.thickness);
  }

  private vectorAt(first: number, into: Vector3): Vector3 {
    const { track } = this;
    return into.set(track.value(first), track.value(first + 1), track.value(first + 2));
  }

  private rotationAt(first: number, frame: number): Quaternion {
    const parts = this.track.columns.slice(first, first + 4).map((column) => column[frame]);
    return new Quaternion().fromArray(parts).normalize();
  }

  /** Takes the pose at the track's cursor. */
  update(origin: Vector3): void {
    const { track } = this;
    for (const { object, pose } of this.bodies) {
      this.vectorAt(pose, object.position).sub(origin);
      const [from, to] = [track.before, track.after].map((at) => this.rotationAt(pose + 3, at));
      object.quaternion.slerpQuaternions(from, to, track.share);
    }
    for (const { object, tire, pose, speed } of this.wheels) {
      this.vectorAt(pose, object.position);
      object.quaternion.setFromUnitVectors(
        AXLE,
        this.vectorAt(pose + 3, new Vector3()).normalize(),
      );
      tire.rotation.y += track.value(speed) * (track.time - this.time);
    }
    this.time = track.time;
    for (const { mesh, from, to } of this.beams) {
      const end = to.getWorldPosition(new Vector3());
      const span = (mesh.parent?.worldToLocal(end) ?? end).sub(from);
      mesh.scale.y = Math.max(span.length(), 1e-3);
      mesh.quaternion.setFromUnitVectors(AXLE, span.normalize());
    }
  }

  /** In the chassis's frame, as it is posed now. */
  bounds(): Box3 {
    const box = new Box3();
    const chassis = this.chassis?.object;
    if (!chassis) return box;
    this.object.updateMatrixWorld(true);
    const into = chassis.matrixWorld.clone().invert();
    this.object.traverse((part) => {
      if (!(part instanceof Mesh)) return;
      const { geometry, matrixWorld } = part as Mesh;
      geometry.computeBoundingBox();
      const own = geometry.boundingBox?.clone().applyMatrix4(into.clone().multiply(matrixWorld));
      if (own) box.union(own);
    });
    return box;
  }

  dispose(): void {
    this.object.removeFromParent();
    this.object.traverse((part) => {
      if (part instanceof Mesh) (part as Mesh).geometry.dispose();
    });
  }
}
