import { copyText } from "../clipboard.js";
import { on } from "../dom.js";

on("click", "[data-json]", async (button) => {
  await copyText(button.dataset.json ?? "");
  button.dataset.copied = "";
  setTimeout(() => delete button.dataset.copied, 1500);
});
