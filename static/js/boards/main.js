// A board's page: each module attaches itself.
import "./view.js";
import "./variables.js";
import "./zoom.js";
import "./arrange.js";
