// The stand-in runs in the reporting process and its client in the sample's process, so that the stand-in's time and
// memory are not counted as the client's.

export async function withStandIn(modelsOf, use, options = {}) {
  const testing = await import("../../packages/testing/dist/index.js");
  const standIn = await testing.startStandIn({ models: modelsOf(testing), ...options });
  try {
    return await use(standIn);
  } finally {
    await standIn.close();
  }
}
