/** The stated limits. A request that passes one is refused before the rest of it is read. */
export const LIMITS = {
  bodyBytes: 4 * 1024 * 1024,
  /** The default for the option `maxUploadBytes`. */
  uploadBytes: 2 * 1024 ** 3,
  pageSize: 200,
  defaultPageSize: 50,
} as const;
