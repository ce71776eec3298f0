// The screens before and after the items. Enter presses the primary button of each.

function screen(page, title, ...content) {
  return h("div.narrow", null,
    h("header.masthead", null,
      h("div", null, h("h1", { tabIndex: -1 }, title), h("p.ph-note", null, "Rating as ", h("bdi", null, page.name)))),
    content,
    page.problem);
}

function consentScreen(page, text) {
  const decline = () => page.present(screen(page, "Thank you all the same",
    h("p", null, "Nothing has been recorded, and you may close this page."),
    h("button", { onclick: () => page.begin() }, "Read it again")));
  return screen(page, "Before you begin",
    h("p.ph-plain.consent", null, text),
    h("div.row", null,
      h("button.primary", { onclick: () => page.agree(text) }, "I agree"),
      h("button", { onclick: decline }, "I would rather not")));
}

function chairFirstScreen(page) {
  return screen(page, "Please chair first",
    h("p", null, "You have also been invited to chair this negotiation. Rating shows how texts are scored, so your run can count in the study only if you finish it before you rate."),
    h("p", null, "Please open your chair's link now, and come back to this one afterwards."),
    h("button", { onclick: () => page.agree(null) }, "Rate now, and let my run be practice"));
}

function guideScreen(page, item, resuming) {
  const { work } = page;
  const practice = work.open.filter(({ kind }) => kind === "practice").length;
  const { total, finished, minutes } = work.progress();
  const key = (name, meaning) => h("li", null, h("kbd", null, name), ` ${meaning}`);
  return screen(page, "How this works",
    h("p", { dir: "auto" }, item.background),
    h("ol.guide", null,
      h("li", null, "Read the highlighted passage. The rest is there for context. If nothing is highlighted, read the whole text. You are not told who wrote it."),
      h("li", null, "Choose what the text says, whether or not you agree with it. Your choice is saved, and the next question appears."),
      h("li", null, "If you want to mark the deciding words, add a note, or say that no answer fits, do so before you choose."),
      h("li", null, "“Undo” takes back a slip. Stop whenever you like, and return by the same link.")),
    h("ul.keys", { "aria-label": "Keys" },
      key("0–9", "answer"), key("C", "can’t tell"), key("U", "undo"), key("←", "back"), key("→", "skip"), key("H", "this guide")),
    h("p", null, `You have ${plural(total - finished, "item")} to rate, in about ${plural(minutes, "minute")}. `,
      practice > 0 && `First, ${plural(practice, "practice item")} that will not count.`),
    h("button.primary", { onclick: () => page.go(resuming ?? work.nextOpen(), page.index) }, resuming ? "Back to my item" : "Start rating"));
}

function closingScreen(page) {
  const { work } = page;
  const { places, coming, spare } = work.list;
  const skipped = places.filter((place) => place.kind === "item" && work.skipped(place));
  let [title, words] = ["Thank you", "You have finished your share. Once this page says “Saved”, you may close it."];
  if (coming) [title, words] = ["One moment", "Your next items will appear as soon as they can be fetched."];
  else if (!places.length) [title, words] = ["Nothing to rate just now", "Please come back by the same link when the researcher lets you know."];
  else if (!work.outbox.pending.length) words = "You have finished your share. Everything is saved, and you may close this page.";
  return screen(page, title,
    h("p", null, words),
    h("div.row", null,
      page.history.length > 0 && keyed("u", { className: "tool", onclick: () => page.undo() }, "Undo"),
      places.length > 0 && h("button", { onclick: () => page.back() }, "Back"),
      skipped.length > 0 && h("button", { onclick: () => page.go(skipped[0].id) }, `Return to ${plural(skipped.length, "skipped item")}`),
      !coming && h("button", { onclick: () => page.lookForMore() }, spare ? "I have time for more" : "Look for new items"),
      page.status));
}

function plural(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
