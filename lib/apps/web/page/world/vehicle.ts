// A vehicle, drawn from its graph: a hull for each body that has a box, its shapes, wheels, tracks
// and rams, and beams that join each body to its joints and its wheels.
import {
  Box3,
  BoxGeometry,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  type Object3D,
  SphereGeometry,
  Vector3,
} from "three";
import {
  type Component,
  junctionsOf,
  nameOf,
  numberOf,
  numbersOf,
  ofType,
  ownerOf,
  type Vehicle,
} from "../data/scene";
import type { Track } from "../data/track";
import { Band } from "./band";
import { type Arch, buildHull } from "./hull";
import {
  buildWheel,
  dispose,
  FRAME,
  PAINTS,
  poseAt,
  ROPE,
  solid,
  STEEL,
  stretch,
  vectorAt,
  vectorOf,
  Y_AXIS,
} from "./parts";
import { Ram } from "./ram";
import { buildShape } from "./solids";

const HEAVIEST_CAR = 3500; // kg

interface Body {
  component: Component;
  object: Group;
  /** The first of its pose's channels. */
  pose: number;
  center: Vector3;
  /** Of its beams, m. */
  thickness: number;
  /** Well inside its hull. The beam to a joint leaves this at the nearest point. */
  core?: Box3;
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
  to: Object3D;
  core?: Box3;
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
  private readonly moving: (Band | Ram)[] = [];
  private readonly carriers = new Map<string, Body>();
  private readonly paint: Material;
  private time: number;
  private box?: Box3;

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
    const cab = this.bodies.find(({ component }) => nameOf(component.path) === "cab");
    const cabin = ofType(vehicle, "wheel", "track").length ? (cab ?? this.chassis) : undefined;
    for (const body of this.bodies) {
      const [wheels, tracks] = ["wheel", "track"].map((type) =>
        ofType(vehicle, type).filter(({ path }) => this.carriers.get(`${path}.mount`) === body),
      );
      const bands = tracks.map((component) => this.addBand(component, body));
      const shapes = vehicle.shapes.filter((shape) => shape.body === body.component.path);
      for (const shape of shapes) body.object.add(buildShape(shape, this.paint));
      const arches = [...wheels.map(archOf), ...bands.flatMap((band) => band.arches())];
      if (!shapes.length || numbersOf(body.component, "size"))
        this.dress(body, arches, body === cabin);
      for (const wheel of wheels) this.addWheel(wheel, body);
    }
    for (const joint of vehicle.components) if (joint.values.anchor) this.addJoint(joint);
    for (const winch of ofType(vehicle, "winch")) this.addWinch(winch);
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

  private dress(body: Body, arches: Arch[], hasCab: boolean): void {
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
    const style = !hasCab ? "plain" : body !== this.chassis ? "cab" : isCar ? "car" : "truck";
    const centered = arches.map((arch) => ({ ...arch, hub: arch.hub.clone().sub(center) }));
    const hull = buildHull(size, centered, style, this.paint);
    hull.position.copy(center);
    body.object.add(hull);
    const inset = new Vector3(-0.3 * Math.min(size.x, size.z), -0.1 * size.y, -0.1 * size.z);
    body.core = new Box3().setFromCenterAndSize(center, size).expandByVector(inset);
    body.center.copy(center).setZ(center.z - 0.4 * size.z);
    body.thickness = Math.min(body.thickness, 0.12 * size.z, size.x / 2, size.y / 2);
  }

  private addBeam(body: Body, from: Vector3, to: Object3D, thickness: number, core?: Box3): void {
    const isBare = body !== this.chassis && !numbersOf(body.component, "size");
    const geometry = new BoxGeometry(thickness, 1, thickness).translate(0, 0.5, 0);
    const mesh = solid(geometry, isBare ? this.paint : FRAME);
    mesh.position.copy(from);
    body.object.add(mesh);
    this.beams.push({ mesh, to, core });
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

  private addBand(component: Component, carrier: Body): Band {
    const find = (name: string): number => this.track.find(this.index, `${component.path}.${name}`);
    const band = new Band(component, carrier.component, this.track, find);
    carrier.object.add(band.object);
    this.moving.push(band);
    return band;
  }

  /** Its place is known only if no assembly stands between it and its body. */
  private addWinch(winch: Component): void {
    const carrier = this.carriers.get(`${winch.path}.mount`) ?? this.chassis;
    if (!carrier || ownerOf(carrier.component.path) !== ownerOf(winch.path)) return;
    const radius = numberOf(winch, "radius");
    const drum = solid(new CylinderGeometry(radius, radius, 3 * radius, 16), ROPE);
    for (const side of [-1, 1]) {
      const cheek = new CylinderGeometry(1.4 * radius, 1.4 * radius, 0.2 * radius, 16);
      drum.add(solid(cheek.translate(0, 1.5 * side * radius, 0), FRAME));
    }
    drum.position.copy(vectorOf(winch, "position"));
    carrier.object.add(drum);
  }

  private addRam(joint: Component, anchor: Vector3, host: Body, ends: Body[]): void {
    const isOnChild = host === this.carriers.get(`${joint.path}.child`);
    const position = (): number => this.track.read(this.index, `${joint.path}.position`);
    const ram = new Ram(joint, anchor, isOnChild, position);
    host.object.add(ram.object);
    this.moving.push(ram);
    ends.forEach((body, i) => {
      this.addBeam(body, body.center, ram.ends[i], body.thickness / 2, body.core);
    });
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
      pin.quaternion.setFromUnitVectors(Y_AXIS, vectorOf(joint, "axis").normalize());
    (host ?? ends[0]).object.add(pin);
    if (joint.type !== "ram")
      for (const body of ends) this.addBeam(body, body.center, pin, body.thickness, body.core);
    if (joint.values.area_a) this.addRam(joint, pin.position, host ?? ends[0], ends);
  }

  /** Takes the pose at the track's cursor. */
  update(origin: Vector3): void {
    const { track } = this;
    for (const { object, pose } of this.bodies) poseAt(track, pose, origin, object);
    for (const { object, tire, pose, speed } of this.wheels) {
      object.position.copy(vectorAt(track, pose));
      object.quaternion.setFromUnitVectors(Y_AXIS, vectorAt(track, pose + 3).normalize());
      tire.rotation.y += track.value(speed) * (track.time - this.time);
    }
    this.time = track.time;
    for (const part of this.moving) part.update();
    for (const { mesh, to, core } of this.beams) {
      const end = to.getWorldPosition(new Vector3());
      mesh.parent?.worldToLocal(end);
      core?.clampPoint(end, mesh.position);
      stretch(mesh, end);
    }
  }

  /** Its middle in the view, and its length from corner to corner as it was first drawn. */
  extent(): [middle: Vector3, length: number] {
    const box = (this.box ??= this.bounds());
    const middle = box.getCenter(new Vector3());
    return [
      this.chassis?.object.localToWorld(middle) ?? middle,
      box.getSize(new Vector3()).length(),
    ];
  }

  /** In the chassis's frame, as it is posed now. */
  private bounds(): Box3 {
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
    dispose(this.object);
  }
}
