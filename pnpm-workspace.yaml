packages:
  - packages/*
  - apps/*
  - examples
  - tests
  - tests/cluster

# The next major of most of these needs Node 22; the project runs on Node 20.19.
catalog:
  "@ai-sdk/anthropic": ^4.0.119
  "@ai-sdk/anthropic-v3": npm:@ai-sdk/anthropic@^3.0.0
  "@ai-sdk/elevenlabs": ^3.0.46
  "@ai-sdk/elevenlabs-v3": npm:@ai-sdk/elevenlabs@^2.0.0
  "@ai-sdk/google": ^4.0.137
  "@ai-sdk/google-v3": npm:@ai-sdk/google@^3.0.0
  "@ai-sdk/openai": ^4.0.133
  "@ai-sdk/openai-v3": npm:@ai-sdk/openai@^3.0.0
  "@cfworker/json-schema": ^4.1.8
  "@dagrejs/dagre": ^3.1.0
  "@exodus/bytes": ^1.0.0
  "@fal-ai/client": 1.10.1
  "@fastify/busboy": ^3.2.0
  "@hey-api/openapi-ts": 0.92.2
  "@hono/node-server": ^1.19.0
  "@hono/zod-openapi": ^1.6.0
  "@modelcontextprotocol/client": ^2.6.0
  "@modelcontextprotocol/conformance": 0.1.16
  "@modelcontextprotocol/node": ^2.1.2
  "@modelcontextprotocol/sdk": ^1.32.3
  "@modelcontextprotocol/server": ^2.6.0
  "@modelcontextprotocol/server-filesystem": 2026.8.31
  # A newer minor version of the API does not work with an SDK that has an older one.
  "@opentelemetry/api": ~1.9.0
  "@opentelemetry/exporter-trace-otlp-http": ^0.223.3
  "@opentelemetry/exporter-trace-otlp-proto": ^0.223.3
  "@opentelemetry/resources": ^2.12.2
  "@opentelemetry/sdk-trace-node": ^2.12.2
  "@pydantic/genai-prices": 0.1.13
  "@tanstack/react-query": ^5.90.0
  "@tanstack/react-virtual": ^3.13.0
  "@temporalio/activity": 1.28.0
  "@temporalio/client": 1.28.0
  "@temporalio/envconfig": ^1.24.0
  "@temporalio/worker": 1.28.0
  "@temporalio/workflow": 1.28.0
  "@types/range-parser": ^1.2.7
  "@types/react": ^19.2.0
  "@types/react-dom": ^19.2.0
  axe-core: ^4.11.0
  client-zip: ^2.5.0
  commander: ^14.0.3
  csv-parse: ^7.0.3
  csv-stringify: ^6.9.0
  dotenv: ^16.6.1
  eventsource-parser: ^3.1.2
  expr-eval: 2.0.2
  fast-check: ^4.11.1
  fastest-levenshtein: ^1.0.16
  fflate: ^0.8.3
  file-type: ^21.0.0
  hono: ^4.10.0
  image-dimensions: ^2.6.0
  jiti: ^2.7.0
  jsonc-parser: ^3.3.1
  jsonrepair: ^3.13.0
  libsql: ^0.5.29
  lru-cache: ^11.2.0
  mime: ^4.1.0
  numfmt: ^4.1.5
  openai: ^6.49.0
  p-queue: ^9.3.5
  picocolors: ^1.1.1
  playwright-core: ^1.66.1
  range-parser: ^1.2.1
  react: ^19.2.0
  react-dom: ^19.2.0
  replicate: 1.4.0
  saxes: ^6.0.0
  sharp: ^0.35.0
  string-width: ^8.3.0
  undici: ^7.30.4
  vite: ^8.0.0
  write-excel-file: ^4.1.1
  yaml: ^2.9.1
  zod: ^4.6.7

# Temporal brings swc, which would otherwise be installed for tsup too, and so by `npm start`.
overrides:
  "tsup>@swc/core": "-"

# So that the CLI in a checkout finds its optional package, as it does in an install.
publicHoistPattern:
  - "@replicate-agent/temporal"

ignoredBuiltDependencies:
  - "@swc/core"
  - esbuild
  - protobufjs
