const GAME = {
  seat: "In the chair",
  begin: "Take the chair",
  end: "the vote",
  typed: "draft",
  introduction: "You are about to chair a negotiation on a joint statement. You will read a mandate, write a draft, and revise it in the light of the members' letters. Then they vote.",
  practiceJudge: "The members are simulated. A simple program reads your drafts for them, and it can misread unusual wording. It does best with plain, conventional English.",
  wayOut: "If you think that no text can succeed, send your final draft with the forecast “Impossible”.",
  waiting: "The members are reading your draft",

  progress({ view, to_move }) {
    const names = Array.from({ length: view.drafts }, (_, n) => `Draft ${n + 1}`);
    if (view.may_ask) names.splice(-1, 0, "Question");
    const done = view.submissions.length + (view.question ? 1 : 0);
    const at = done - (to_move || view.result ? 0 : 1);
    const steps = [...names, "Vote"].map((name, n) => h("li", n === at ? { "aria-current": "step" } : null, name));
    return h("ol.steps", { "aria-label": "Progress" }, steps);
  },

  reading: readingPane,

  composer(page, turn) {
    const editor = new (turn.view.asking ? Asker : Editor)(page, turn);
    if (turn.view.comments.length === 0) editor.jump = null;
    return editor;
  },

  result({ view, practice_judge }) {
    return [theVote(view.result), practice_judge && h("p.ph-note", null, "A simple program read your draft for the members, and it can make mistakes.")];
  },

  record(view) {
    const drafts = view.submissions.map((sent, n) => ({ name: `Draft ${n + 1}`, panel: submissionAsSent(sent) }));
    const post = view.comments.map((comments, n) => ({ name: `Letters on draft ${n + 1}`, panel: letters(comments) }));
    return tabs([...drafts, ...post, ...(view.answer ? [{ name: "The answer", panel: theAnswer(view) }] : [])], drafts.length - 1);
  },

  debrief: debriefOf,
};
