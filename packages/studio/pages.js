import { fileURLToPath } from "node:url";

export const pages = fileURLToPath(new URL("dist", import.meta.url));
