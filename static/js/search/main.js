// The search page works as plain links and one form. These modules make it update in place.
import "./aggregate.js";
import "./assist.js";
import "./changes.js";
import "./columns.js";
import "./counting.js";
import "./domains.js";
import "./fields.js";
import "./histogram.js";
import "./keys.js";
import "./lines.js";
import "./paging.js";
import "./parts.js";
import "./saved.js";
import "./tables.js";
import "./tail.js";
import "./zone.js";
