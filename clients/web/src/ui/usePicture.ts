import { useEffect, useRef, useState } from "preact/hooks";
import { pictureSource } from "../live/pictures";
import type { Size } from "../wire/types";
import { useFetched } from "./requests";

/** A picture's address once it has arrived. It is `missing` if it was erased or cannot be fetched now. */
export function usePicture(id: string | null | undefined, size: Size): { url?: string; missing?: boolean } {
  const source = id ? pictureSource.value : undefined;
  const { value, problem } = useFetched(
    async () => (id && source ? { id, url: await source.url(id, size) } : undefined),
    [id, size, source, source?.revision?.value],
  );
  return value && value.id === id ? value : { missing: !!id && !!problem };
}

/**
 * The same, but it is fetched only once `box` is in sight. A large party's portraits would otherwise take all of a slow
 * link, and all the connections that a browser allows.
 */
export function usePictureInSight(id: string | null | undefined, size: Size) {
  const box = useRef<HTMLSpanElement>(null);
  const [seen, setSeen] = useState<typeof id>(undefined);
  const waits = !!id && seen !== id && !!pictureSource.value?.mustFetch?.(id, size);
  const picture = usePicture(waits ? undefined : id, size);
  useEffect(() => {
    if (!waits || !box.current) return;
    const observer = new IntersectionObserver((all) => all.some((each) => each.isIntersecting) && setSeen(id));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [waits, id]);
  return { ...picture, box };
}

/** The size for a picture as wide as the screen. A phone's does not need the full one. */
export function screenSize(): Size {
  return innerWidth * devicePixelRatio > 1300 ? "full" : "medium";
}
