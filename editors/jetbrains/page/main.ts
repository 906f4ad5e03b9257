// The panel's host in a JetBrains IDE: in its tool window, or in the user's browser.

import { Bridge, type FromPage } from "../../panel/bridge.js";
import { element, setText } from "../../panel/dom.js";
import { mountPanel } from "../../panel/panel.js";
import { messageOf } from "../../panel/text.js";
import { IdeLink } from "./ide_link.js";
import { IdeTheme } from "./theme.js";

const trouble = element("p", { class: "page-trouble", role: "alert" });
const content = element("div", { class: "page-content" });
const theme = new IdeTheme();
const bridge = new Bridge((message) => void post(message));

const link = new IdeLink({
  onTheme(look) {
    theme.apply(look);
    if (!content.hasChildNodes()) mountPanel(content, { ...bridge.host, theme });
  },
  onMessage: (message) => bridge.receive(message),
  onEnd(cause) {
    setText(trouble, cause);
    bridge.failRequests(cause);
  },
});

async function post(message: FromPage): Promise<void> {
  try {
    await link.post(message);
    if (message.kind === "openSource") setText(trouble, "");
  } catch (error) {
    if (message.kind === "request") bridge.receive({ kind: "error", id: message.id, message: messageOf(error) });
    if (message.kind === "openSource") setText(trouble, messageOf(error));
  }
}

document.body.append(trouble, content);
