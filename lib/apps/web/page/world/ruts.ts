// Ruts, as ruts.c sends them, cut into whatever ground has been drawn.
//
// The pieces' mouths mark the stencil, and bring the depth there a little nearer than the ground.
// Then the insides of their troughs are drawn there, with the farthest winning, so that the deepest
// counts where they overlap. Vehicles come after both, and so are seen down in their ruts.
import {
  BackSide,
  BoxGeometry,
  type BufferGeometry,
  Color,
  EqualStencilFunc,
  Float32BufferAttribute,
  GreaterDepth,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  MeshBasicMaterial,
  PlaneGeometry,
  ReplaceStencilOp,
  Vector3,
} from "three";
import type { Area, Packed } from "../data/scene";
import { unpack } from "../data/unpack";
import { GROUND_ORDER, surfaceMaterial } from "./surface";

/** Pieces are kept in chunks, so that those out of sight cost nothing, and the oldest can go. */
const [CHUNK, MAX_CHUNKS] = [1024, 64];
/** In widths: of its mouth, of its floor, and past each end, which closes the gaps in a bend. */
const [MOUTH, FLOOR, OVERHANG] = [1.2, 0.85, 0.15];
/** The share of its distance by which a mouth comes nearer, since the ground is drawn coarsely. */
const NEARER = 0.04;
/** The depth at which it has most of its shade, and the least that is drawn, m. */
const [DARK_DEPTH, LEAST_DEPTH] = [0.12, 0.002];

interface Chunk {
  mouths: InstancedMesh;
  troughs: InstancedMesh;
  times: number[];
}

/** Its sides darken towards its floor. Its ends are lit as that is, which hides the joins. */
function buildTrough(): BufferGeometry {
  const geometry = new BoxGeometry(2, 1, 1).translate(0, 0, -0.5);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++)
    position.setY(i, position.getY(i) * (position.getZ(i) < -0.5 ? FLOOR : MOUTH));
  geometry.computeVertexNormals();
  const { normal } = geometry.attributes;
  const shades = Array.from({ length: position.count }, (_, i) => {
    if (Math.abs(normal.getX(i)) > 0.5) normal.setXYZ(i, 0, 0, -1);
    return !normal.getY(i) ? 1 : position.getZ(i) < -0.5 ? 0.55 : 1.15;
  });
  const colors = shades.flatMap((shade) => [shade, shade, shade]);
  return geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
}

function mouthMaterial(): Material {
  const stencil = { stencilWrite: true, stencilRef: 1, stencilZPass: ReplaceStencilOp };
  const material = new MeshBasicMaterial({ colorWrite: false, ...stencil });
  material.onBeforeCompile = (shader): void => {
    shader.vertexShader = shader.vertexShader.replace(
      "#include <project_vertex>",
      `$&\ngl_Position = projectionMatrix * vec4(${1 - NEARER} * mvPosition.xyz, 1.0);`,
    );
  };
  return material;
}

export class Ruts {
  readonly object = new Group();
  private readonly chunks: Chunk[] = [];
  private readonly mouth = [new PlaneGeometry(2, MOUTH), mouthMaterial()] as const;
  private readonly trough: readonly [BufferGeometry, Material];

  constructor(
    areas: Area[],
    private readonly origin: Vector3,
  ) {
    const material = surfaceMaterial(areas, origin, true);
    material.setValues({ side: BackSide, depthFunc: GreaterDepth, vertexColors: true });
    material.setValues({ stencilWrite: true, stencilRef: 1, stencilFunc: EqualStencilFunc });
    this.trough = [buildTrough(), material];
  }

  /** They come in the order of their times. */
  add(series: Packed[]): void {
    const columns = series.map(unpack);
    const changed = new Set<Chunk>();
    columns.at(0)?.forEach((time, i) => {
      const last = this.chunks.at(-1);
      const chunk = last && last.times.length < CHUNK ? last : this.addChunk();
      const numbers = columns.slice(1).map((column) => column[i]);
      this.place(chunk.troughs, chunk.times.push(time - series[0].step) - 1, numbers);
      changed.add(chunk);
    });
    for (const { mouths, troughs, times } of changed) {
      troughs.count = times.length;
      troughs.computeBoundingSphere();
      mouths.boundingSphere = troughs.boundingSphere;
      troughs.instanceMatrix.needsUpdate = true;
      if (troughs.instanceColor) troughs.instanceColor.needsUpdate = true;
    }
  }

  private addChunk(): Chunk {
    if (this.chunks.length === MAX_CHUNKS) this.drop(1);
    const mouths = new InstancedMesh(...this.mouth, CHUNK);
    const troughs = new InstancedMesh(...this.trough, CHUNK);
    Object.assign(mouths, {
      renderOrder: GROUND_ORDER + 1,
      instanceMatrix: troughs.instanceMatrix,
    });
    Object.assign(troughs, { renderOrder: GROUND_ORDER + 2, receiveShadow: true });
    this.object.add(mouths, troughs);
    const chunk = { mouths, troughs, times: [] };
    this.chunks.push(chunk);
    return chunk;
  }

  private place(troughs: InstancedMesh, index: number, numbers: number[]): void {
    const [middle, half] = [0, 3].map((at) => new Vector3().fromArray(numbers, at));
    const [nx, ny, width, depth] = numbers.slice(6);
    const along = half.lengthSq() ? half.clone().normalize() : new Vector3(1, 0, 0);
    const normal = new Vector3(nx, ny, Math.sqrt(Math.max(1 - nx ** 2 - ny ** 2, 0.01)));
    const left = normal.cross(along).normalize();
    const matrix = new Matrix4()
      .makeBasis(along, left, along.clone().cross(left))
      .scale(new Vector3(half.length() + OVERHANG * width, width, Math.max(depth, LEAST_DEPTH)))
      .setPosition(middle.sub(this.origin));
    troughs.setMatrixAt(index, matrix);
    troughs.setColorAt(index, new Color().setScalar(0.48 + 0.3 * Math.exp(-depth / DARK_DEPTH)));
  }

  private drop(count: number): void {
    for (const { mouths, troughs } of this.chunks.splice(0, count))
      for (const mesh of [mouths, troughs]) mesh.removeFromParent().dispose();
  }

  /** Shows those that had been pressed by then. */
  update(time: number): void {
    for (const { mouths, troughs, times } of this.chunks)
      mouths.count = troughs.count = times.findLastIndex((pressed) => pressed <= time) + 1;
  }

  dispose(): void {
    this.drop(MAX_CHUNKS);
    this.object.removeFromParent();
    for (const part of [...this.mouth, ...this.trough]) part.dispose();
  }
}
