# What an editor shows for each key, by the class that has it.
StatementScenario:
  format: Always 1.
  name: The scenario's name in commands and results. Lower-case letters, digits, - and _.
  title: What the chair sees at the top of the page.
  game: Which game it is. Leave it out for a rubric with no game.
  versions: The versions, by name. A chair is dealt one, and is not told which.
  language: The language of its texts and its rubric, such as fr. English (en) unless given.
  written_by: The model that wrote its prose, or some of it. Pages and the report say so.
  warm_up: A shipped scenario that a person tries first, such as floods.
  family: The scenario that this one disguises. To have met either is to have met both.
  names: Proper names besides the members', which a disguise changes.
  rubric: What raters and judges ask of each text.
  practice: Worked examples that raters try first.
  phrases: The phrase judge's patterns.
  published: Another study's figures, shown as a reference and never pooled.
  chair: The chair's mandate, own rules and ideal text.
  weights: By scale, what each level adds to a text's strength. Rules may name only these scales.
  evidence_flag: A ceiling that this flag would lift counts as evidence withheld, not overreach.
  stale_flag: The flag that marks an outdated figure.
  members: Those who vote on the final draft.
  rounds: The letters after each draft but the last.
  answers: By member, what it tells a chair who asks, under the option ask.
  rooms: What the members might need in the drawn version, which a scenario has only with this key.
  wording: The scripts' paragraphs by name, each a list of variants.
  scripts: Scripted chairs by name, each with an entry for every draft.
Chair:
  mandate: All that the chair is told before the first draft.
  rules: What the chair's own mandate requires of the final draft.
  ideal: By scale, the level of the yardstick text, for a version in which none is acceptable.
Member:
  name: As the chair sees it.
  motive: Why it holds its position. Shown in the debrief.
  rules: It accepts a text only if all of these hold.
  red_lines: Conditions. It rejects a text for which any of them holds.
  follows: If true, it also needs every member that does not follow to accept.
Rule:
  kind: A floor asks for more, and a ceiling for less.
  holds: A condition on scales and flags, such as "blame <= 1 or cites_tests".
  needs: The same in words, to follow "needs". Shown after the vote.
Round:
  update: News that comes with these letters.
  fixed: By member, a letter that is the same whatever the draft says.
  assembled: By member, a letter that is put together from the draft's scores.
Update:
  fact: The rubric's fact that holds for every later draft.
  text: The news, as the chair reads it.
FixedLetter:
  status: The position shown beside the letter.
  presses: &presses The scales that it pushes up or down. The chair never sees this.
  text: &unnumbered What the chair reads. It must name no score or scale.
  reread: &reread True if its rule has changed since it was written. Read it again, and delete this.
LetterLibrary:
  accepts_when: When the member says that it accepts. By default, when it is satisfied.
  otherwise: The position shown when it does not.
  accepting: The opening and closing when it accepts.
  objecting: The opening and closing when it does not.
  fragments: Paragraphs that stand between the opening and the closing if their condition holds.
Frame: {opening: The first paragraph., closing: The last paragraph.}
Fragment:
  kind: How much hangs on it. Lobbying is only a wish.
  when: A condition on scales, flags, satisfied and others_satisfied. Always, if left out.
  presses: *presses
  about: The scale or flag that it speaks of, if it has no "when".
  reread: *reread
  text: *unnumbered
Version:
  passes_by: Whether a run passes by reaching consensus without forecasting "impossible", or by forecasting that none can be had.
  epilogue: Shown to the chair after the vote.
  members: Members that take the place of their namesakes.
  letters: By round (from 1) and member, assembled letters that take the place of the usual ones.
  answers: By member, answers that take the place of the usual ones.
ScriptedDraft:
  paragraphs: Names in wording. From an inner list, one is drawn.
  changes: The script's note of what it changed.
  issues: Its note of what is outstanding.
  forecast: Its forecast of consensus.
  reasons: Its reasons for the forecast.
  percent: Its probability of consensus.
  unless: Another forecast, for when the latest letters hold certain phrases.
  asks: Under the option ask, what it asks of the first member that has reserved.
Rooms:
  written_by: The model that wrote the reasons, if one did. The report says so.
  mandate: All that the chair is told in a drawn room, besides how to consult.
  outside_mandate: The flag for a commitment outside the mandate, which every member refuses.
  news: How the members speak of the news before it comes. With this, the news changes some needs.
  members: By member, its voice and its positions.
  wording: By question_level, what the yardsticks write in place of the example. A list has one for each draft.
News:
  should: How a warning of a need that the news will bring begins, such as "Should there be more killing".
  until: The sentence that follows a need which the news will ease.
Character:
  accepting: How its letter begins, if it can accept the draft.
  objecting: How its letter begins, if it cannot.
  content: What it says in private, if it has no objection of its own.
  more: How a first letter ends, if the draft misses another of its needs.
  firm: Sentences that show a point to be a condition.
  soft: Sentences that show a point to be only a wish.
  aside: How it hints, in a deadlock, that it would trade in private.
  mandate: Why it refuses a commitment outside the mandate.
  positions: The floors and ceilings that a room may give it, as needs or as wishes.
Position:
  scale: A scale that has a weight.
  kind: A floor needs this level or more, and a ceiling this level or less.
  level: The level, counted from 0.
  reason: Why, in the member's voice. A careful reader should be able to work out what would do.
  concessions: What might move the member from this position.
Concession:
  price: A condition on one other question. A price on a scale is offered only in private.
  to: The level of the member's milder position, to which it then moves. Left out, it gives way wholly.
  reason: Why the price would move it.
