// Appended to simcord's page script by live_page.py.
{
  const timeline = document.getElementById("channel-timeline");
  const messages = document.getElementById("channel-message-list");
  const app = document.getElementById("preview-app");

  // A message that is redrawn between press and release loses the click, so news waits for the release.
  const MAX_PRESS_MS = 2000;
  let released = Promise.resolve();
  messages.addEventListener("pointerdown", () => {
    released = new Promise((resolve) => {
      addEventListener("pointerup", () => setTimeout(resolve), { once: true, capture: true });
      setTimeout(resolve, MAX_PRESS_MS);
    });
  }, { capture: true });
  const parse = Response.prototype.json;
  Response.prototype.json = async function () {
    const value = await parse.call(this);
    await released;
    return value;
  };

  // simcord often leaves a new message below the fold. Show it, unless that would move an open menu.
  let newest;
  new MutationObserver(() => {
    const last = messages.lastElementChild?.dataset.messageId;
    if (app.getAttribute("aria-busy") === "false" && last !== newest && !messages.querySelector("[aria-expanded=true]")) {
      newest = last;
      timeline.scrollTop = timeline.scrollHeight;
      timeline.dispatchEvent(new Event("scroll")); // At once, or simcord puts back the old position.
    }
  }).observe(app, { attributeFilter: ["aria-busy"] });
}
