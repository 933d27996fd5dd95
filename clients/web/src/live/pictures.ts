// The pictures that a seat has fetched. An <img> cannot send a token, so each is fetched here and shown as a blob.
import { signal } from "@preact/signals";
import type { TableApi } from "../wire/api";
import type { Body, Size } from "../wire/types";

export interface PictureSource {
  /** Goes up when a picture may have gone, or one that could not be fetched may have come. */
  readonly revision?: { readonly value: number };
  /** An address for an <img>. Rejects if the picture cannot be had. */
  url(id: string, size: Size): Promise<string>;
  /** Whether `url` would make a new request. */
  mustFetch?(id: string, size: Size): boolean;
}

/** Where the page gets its pictures: the open table, or an exported file. */
export const pictureSource = signal<PictureSource | undefined>(undefined);

const SIZES: Size[] = ["small", "medium", "full"];

export class Pictures implements PictureSource {
  readonly revision = signal(0);
  private readonly urls = new Map<string, Promise<string>>();
  /** The browser's cache may still hold these, so the server is asked. */
  private readonly erased = new Set<string>();
  /** The files that were uploaded here. The server gives a picture back only once an entry names it. */
  private readonly own = new Map<string, string>();

  constructor(private readonly api: TableApi) {}

  url(id: string, size: Size): Promise<string> {
    const own = this.own.get(id);
    if (own) return Promise.resolve(own);
    const key = `${id}/${size}`;
    const url = this.urls.get(key) ?? this.fetch(id, size);
    this.urls.set(key, url);
    url.catch(() => this.urls.get(key) === url && this.urls.delete(key));
    return url;
  }

  mustFetch(id: string, size: Size): boolean {
    return !this.own.has(id) && !this.urls.has(`${id}/${size}`);
  }

  async upload(file: Blob): Promise<string> {
    const { picture } = await this.api.json<{ picture: string }>("/pictures", { body: file });
    if (!this.own.has(picture)) this.own.set(picture, URL.createObjectURL(file));
    return picture;
  }

  observe(bodies: Iterable<Body>): void {
    for (const { pictures = [], erase_picture } of bodies) {
      for (const id of pictures) this.dropOwn(id);
      if (erase_picture) this.forget(erase_picture.picture);
      if (pictures.length) this.retry();
    }
  }

  retry(): void {
    this.revision.value++;
  }

  /** Returns the function that frees every picture. */
  open(): () => void {
    pictureSource.value = this;
    return () => {
      if (pictureSource.value === this) pictureSource.value = undefined;
      for (const key of this.urls.keys()) this.drop(key);
      for (const id of this.own.keys()) this.dropOwn(id);
    };
  }

  private async fetch(id: string, size: Size): Promise<string> {
    const cache = this.erased.has(id) ? "reload" : "default";
    const response = await this.api.request(`/pictures/${encodeURIComponent(id)}?size=${size}`, { cache });
    return URL.createObjectURL(await response.blob());
  }

  private forget(id: string): void {
    this.erased.add(id);
    for (const size of SIZES) this.drop(`${id}/${size}`);
    this.retry();
  }

  private drop(key: string): void {
    this.urls.get(key)?.then(URL.revokeObjectURL, () => {});
    this.urls.delete(key);
  }

  private dropOwn(id: string): void {
    URL.revokeObjectURL(this.own.get(id) ?? "");
    this.own.delete(id);
  }
}
