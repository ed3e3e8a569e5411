// The stand-in lives in the reporting process and its client in the sample's, so neither counts against the other.

export async function withStandIn(modelsOf, use) {
  const testing = await import("../../packages/testing/dist/index.js");
  const standIn = await testing.startStandIn({ models: modelsOf(testing) });
  try {
    return await use(standIn);
  } finally {
    await standIn.close();
  }
}
