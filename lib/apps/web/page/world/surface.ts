// How the ground is painted: by its materials, with a grid and contours that show speed and shape.
import { Color, DoubleSide, MeshLambertMaterial, Vector3, Vector4 } from "three";
import type { Area } from "../data/scene";

/** The ground is drawn first, then the two passes of its ruts, and then all else. */
export const GROUND_ORDER = -3;

const MAX_AREAS = 32;
const FAR = 1e7;
const COLORS = { rigid: "#6f8458", sand: "#cdb27c", clay: "#8a6448", snow: "#e9eef3" };
const ICE = new Color("#b5d6e8");

const DECLARATIONS = `
  const vec3 EARTH = vec3(0.42, 0.33, 0.19);
  varying vec3 place;
  uniform vec4 areas[AREAS];
  uniform vec3 tints[AREAS];

  float lines(float at) {
    float width = max(fwidth(at), 1e-6);
    return (1.0 - min(abs(fract(at - 0.5) - 0.5) / width, 1.0)) * (1.0 - min(width * 6.0, 1.0));
  }
  float hash(vec2 cell) {
    return fract(sin(dot(mod(cell, 289.0), vec2(12.9898, 78.233))) * 43758.5453);
  }
  float mottle(vec2 at) {
    vec2 cell = floor(at), f = smoothstep(0.0, 1.0, fract(at));
    float noise = mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
                      mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), f.x), f.y);
    return (noise - 0.5) * (1.0 - min(length(fwidth(at)), 1.0));
  }`;

const PAINT = `
  vec3 tint = tints[0];
  for (int i = 1; i < AREAS; i++)
    if (all(greaterThanEqual(place.xy, areas[i].xz)) && all(lessThan(place.xy, areas[i].yw)))
      tint = tints[i];
  tint *= 1.0 + 0.2 * mottle(place.xy / 19.0) + 0.13 * mottle(place.xy * 7.0);
#ifndef RUT
  float tilt = 1.0 - abs(dot(normal, viewMatrix[2].xyz));
  tint = mix(tint, EARTH, 0.6 * smoothstep(0.0, 0.2, sqrt(max(2.0 * tilt, 0.0))));
  tint *= 1.0 - 0.3 * lines(place.z * 2.0 + 0.5) * smoothstep(0.0002, 0.004, tilt);
  float grid = max(lines(place.x / 5.0), lines(place.y / 5.0));
  tint = mix(tint, vec3(0.75), 0.17 * grid);
#endif
  diffuseColor.rgb *= tint;`;

const PLACE = `
#ifdef RUT
  place = (instanceMatrix * vec4(position, 1.0)).xyz;
#else
  place = (modelMatrix * vec4(position, 1.0)).xyz;
#endif`;

/** The less grip that rigid ground has, the more it looks like ice. */
function tintOf({ material, mu }: Area): Color {
  const slipperiness = material === "rigid" ? Math.max(0, (0.75 - mu) / 0.75) : 0;
  return new Color(COLORS[material]).lerp(ICE, slipperiness);
}

function boundsOf({ x, y }: Area, origin: Vector3): Vector4 {
  const from = (bound: number | null, zero: number, endless: number): number =>
    bound === null ? endless : bound - zero;
  return new Vector4(
    from(x[0], origin.x, -FAR),
    from(x[1], origin.x, FAR),
    from(y[0], origin.y, -FAR),
    from(y[1], origin.y, FAR),
  );
}

export function surfaceMaterial(all: Area[], origin: Vector3, isRut = false): MeshLambertMaterial {
  const areas = [all[0], ...all.slice(1).slice(1 - MAX_AREAS)];
  const material = new MeshLambertMaterial({ side: DoubleSide });
  material.defines = { AREAS: areas.length, RUT: isRut };
  material.onBeforeCompile = (shader): void => {
    shader.uniforms.areas = { value: areas.map((area) => boundsOf(area, origin)) };
    shader.uniforms.tints = { value: areas.map(tintOf) };
    shader.vertexShader = `varying vec3 place;\n${shader.vertexShader}`.replace(
      "#include <fog_vertex>",
      `$&\n${PLACE}`,
    );
    shader.fragmentShader = `${DECLARATIONS}\n${shader.fragmentShader}`.replace(
      "#include <normal_fragment_maps>",
      `$&\n${PAINT}`,
    );
  };
  return material;
}
