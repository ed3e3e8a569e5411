import type { ReactNode } from "react";
import { CutOff, useIsCutOff } from "./data/connection.js";
import { useAddress } from "./navigation/address.js";
import { useScrollMemory } from "./navigation/use-screen.js";
import { BatchScreen } from "./screens/batch/batch-screen.js";
import { BatchesScreen } from "./screens/batch/batches-screen.js";
import { CostsScreen } from "./screens/costs-screen.js";
import { ModelsScreen } from "./screens/models-screen.js";
import { ReviewScreen } from "./screens/review/review-screen.js";
import { RunScreen } from "./screens/run/run-screen.js";
import { RunsScreen } from "./screens/runs-screen.js";
import { ConnectionBanner, Navigation } from "./screens/shell.js";
import { StartScreen } from "./screens/start/start-screen.js";
import { Empty, ErrorBoundary } from "./ui/states.js";
import { Viewer } from "./ui/viewer.js";

interface AppProps {
  /** A report and a review link show one thing, with no navigation. */
  readonly only: "report" | "review" | undefined;
  /** The path that an empty address stands for. */
  readonly home: string;
}

export function App({ only, home }: AppProps): ReactNode {
  const address = useAddress();
  const path = only === "review" ? "/review" : address.path === "/" ? home : address.path;
  const [, area = "", id] = path.split("/");
  useScrollMemory(path);

  return (
    <CutOff value={useIsCutOff()}>
      {!only && <Navigation area={area} />}
      {only !== "report" && <ConnectionBanner />}
      <main className={only && "alone"}>
        <ErrorBoundary key={path}>{only === "report" && !id ? <Lost /> : screenOf(area, id)}</ErrorBoundary>
      </main>
      {address.params.view && <Viewer sha256={address.params.view} />}
    </CutOff>
  );
}

function screenOf(area: string, id: string | undefined): ReactNode {
  switch (area) {
    case "start":
      return <StartScreen />;
    case "review":
      return <ReviewScreen />;
    case "runs":
      return id ? <RunScreen id={id} /> : <RunsScreen />;
    case "batches":
      return id ? <BatchScreen id={id} /> : <BatchesScreen />;
    case "models":
      return <ModelsScreen />;
    case "costs":
      return <CostsScreen />;
    default:
      return <Lost />;
  }
}

function Lost(): ReactNode {
  return (
    <Empty title="There is nothing at this address">
      <a href="#/">Go to the first screen</a>
    </Empty>
  );
}
