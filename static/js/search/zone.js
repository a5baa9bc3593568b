// Tells the server the browser's time zone, in which it writes every time on the page.
import { page, show, shownURL } from "./navigation.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const cookie = `tz=${zone}`;
const wasKnown = document.cookie.split("; ").includes(cookie);
document.cookie = `${cookie}; path=/; max-age=${365 * 24 * 3600}; samesite=lax`;

if (!wasKnown && page.dataset.zone !== zone && !shownURL().searchParams.has("tz")) show(shownURL(), "replace");
