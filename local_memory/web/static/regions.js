// A region is the main area, or a slow part of it that loads by itself (`data-part`).

import * as server from "./server.js";

const shown = new WeakMap(); // region -> the HTML in it
const loading = new WeakMap(); // region -> whether it must load again when this load ends

const edited = (within) => [...within.querySelectorAll("textarea")].filter((area) => area.value !== area.defaultValue);

export const isEdited = (within) => edited(within).length > 0;

const items = () => [...document.querySelectorAll("main [data-item]")];

// Changes nothing if the HTML is the same, and otherwise keeps loaded parts, open details and the focus.
export function fill(region, html) {
  if (shown.get(region) === html) return;
  shown.set(region, html);
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const place = items().indexOf(focused?.closest("[data-item]"));
  const parts = [...region.querySelectorAll("[data-part]")];
  const open = [...region.querySelectorAll("details[id]")].filter((details) => details.open || isEdited(details));

  region.innerHTML = html;

  for (const part of region.querySelectorAll("[data-part]")) {
    part.replaceWith(parts.find((old) => old.dataset.part === part.dataset.part) ?? part);
  }
  for (const details of open) document.getElementById(details.id)?.replaceWith(details);
  if (focused?.isConnected) {
    focused.focus({ preventScroll: true });
  } else if (place >= 0) {
    const now = items();
    (now.find((item) => item.id && item.id === focused.id) ?? now[place] ?? now.at(-1))?.focus({ preventScroll: true });
  }
}

// One request at a time for each part, so that fast typing never queues work on the server.
export async function load(part) {
  if (loading.has(part)) return void loading.set(part, true);
  try {
    do {
      loading.set(part, false);
      const html = await server.html(part.dataset.part);
      // Unsaved text stays on the page, even if what it was for has gone.
      if (edited(part).every((area) => html.includes(area.closest("details").id))) fill(part, html);
    } while (loading.get(part));
  } catch {
    // The pulse says that the server is gone, and loads this again if it comes back.
  } finally {
    loading.delete(part);
  }
}

export const loadParts = (within) => Promise.all([...within.querySelectorAll("[data-part]")].map(load));
