// Searches again if the server wrote the times in another zone than the browser's, as after a journey.
import { page, show, shownURL } from "./navigation.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (page.dataset.zone !== zone && !shownURL().searchParams.has("tz")) show(shownURL(), "replace");
