// A step's key is a hash, which never contains the separator. The key of a take that was asked for is that hash
// followed by the take's id.
const SEPARATOR = "+";

export function keyWithRetake(baseKey: string, retake: string | undefined): string {
  return retake === undefined ? baseKey : baseKey + SEPARATOR + retake;
}

export function baseKeyOf(key: string): string {
  return key.split(SEPARATOR)[0] as string;
}

export function retakeIdOf(key: string): string | undefined {
  return key.split(SEPARATOR)[1];
}
