import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import { Api } from "./data/api.js";
import { liveSource } from "./data/live-source.js";
import { newQueryClient } from "./data/queries.js";
import { reportSource } from "./data/report-source.js";
import { SourceContext } from "./data/source.js";
import { rememberOrigins } from "./navigation/address.js";
import "./styles/index.css";

const root = document.getElementById("studio") as HTMLElement;
const basePath = root.dataset.api;
const isReview = basePath !== undefined && location.pathname === "/review";
const link = new URLSearchParams(location.search).get("link") ?? undefined;
const report = basePath === undefined ? reportSource() : undefined;

rememberOrigins();
createRoot(root).render(
  <SourceContext value={report ?? liveSource(new Api(basePath as string, link))}>
    <QueryClientProvider client={newQueryClient(!report)}>
      <App
        only={report ? "report" : isReview || link ? "review" : undefined}
        home={report?.home ?? "/start"}
      />
    </QueryClientProvider>
  </SourceContext>,
);
