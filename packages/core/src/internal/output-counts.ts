/** The names by which models take the number of outputs to make. */
export const OUTPUT_COUNTS: readonly string[] = [
  "num_outputs",
  "number_of_images",
  "num_images",
  "num_samples",
  "max_images",
];
