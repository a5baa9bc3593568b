// The search page works as plain links and one form. These modules make it update in place.
import "./copy.js";
import "./domains.js";
import "./histogram.js";
import "./keys.js";
import "./lines.js";
import "./paging.js";
import "./zone.js";
