import { defineConfig } from "vite";

// A report holds the script and the styles in its own page, so each is built to one file that imports nothing.
export default defineConfig({
  build: {
    cssCodeSplit: false,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "THIRD-PARTY-NOTICES.md" },
    rolldownOptions: {
      input: "src/main.tsx",
      output: { format: "iife", entryFileNames: "studio.js", assetFileNames: "studio.[ext]" },
    },
  },
});
