// The SQL console. Each module attaches itself to the page.
import "./completion.js";
import "./history.js";
import "./tables.js";
