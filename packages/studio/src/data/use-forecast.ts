import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useApi } from "./source.js";

const TYPING_MS = 350;

export interface Forecasting<Forecast> {
  /** It is always of the request as it now stands, never of an earlier one. */
  readonly forecast: Forecast | undefined;
  readonly error: Error | undefined;
  readonly isChecking: boolean;
}

/** Asks a route that checks and prices a request without making it. Without a body, there is nothing to ask yet. */
export function useForecast<Forecast>(path: string, body: object | undefined): Forecasting<Forecast> {
  const api = useApi();
  const text = JSON.stringify(body);
  const isSettled = useSettled(text) === text;
  const { data, error, isFetching } = useQuery({
    queryKey: ["forecast", path, text],
    queryFn: () => api.post<Forecast>(path, body),
    enabled: body !== undefined && isSettled,
    meta: { isForecast: true },
    gcTime: 0,
    refetchInterval: false,
  });
  return {
    forecast: error ? undefined : data,
    error: error ?? undefined,
    isChecking: body !== undefined && data === undefined && (isFetching || !isSettled),
  };
}

/** Follows a value once it has stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_MS, value);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
