// The panel's host in the file that `heaplight export --format html` writes.

import { messageOf } from "../../panel/text.js";
import { Page } from "../page.js";
import { offlineHost } from "./host.js";
import { unpack } from "./unpack.js";

const page = new Page();

unpack(document.getElementById("replies")?.textContent ?? "").then(
  (replies) => page.showPanel(replies.run.title, offlineHost(replies)),
  (error: unknown) =>
    page.showTrouble(`This file cannot be read (${messageOf(error)}). Use a newer browser, or export it again.`),
);
