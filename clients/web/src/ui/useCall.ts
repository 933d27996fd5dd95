import { useEffect, useRef, useState } from "preact/hooks";
import { reasonOf } from "../wire/api";
import type { Text } from "../wire/display";

/** Something fetched when the component appears, and again when `keys` change. */
export function useFetched<T>(fetch: () => Promise<T>, keys: unknown[] = []) {
  const [state, setState] = useState<{ value?: T; problem?: Text }>({});
  useEffect(() => {
    let wanted = true;
    fetch().then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState({ problem: reasonOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, keys);
  return state;
}

/** A form's submission: it runs once at a time, and keeps its refusal. */
export function useSubmit(run: (entered: (name: string) => string) => Promise<void>) {
  const running = useRef(false);
  const [state, setState] = useState<{ busy?: boolean; problem?: Text }>({});
  async function onSubmit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const form = new FormData(event.currentTarget);
    try {
      await run((name) => String(form.get(name) ?? "").trim());
      setState({});
    } catch (error) {
      setState({ problem: reasonOf(error) });
    }
    running.current = false;
  }
  return { ...state, onSubmit };
}
