ratings:
  item: The item that was rated.
  rater: A person's pseudonym, or a judge's name.
  question: The question's id.
  value: The level, counted from 0. For a flag, 0 is no and 1 is yes. Empty unless the state is value.
  draft: The whole text that the item is cut from.
  state: value, cant_tell, or unreadable (a judge's reply that could not be used).
  wording: The level's words.
  comment: The rater's note, or a judge's reason.
  quote: The deciding words.
  rater_kind: person, model or phrases.
  practice_grade: 1 for the phrase judge.
  question_hash: The question's exact wording, rulings included. Never pool two hashes.
  showing: 1, or 2 for a hidden repeat.
  purpose: independent (all that agreement uses), repeat, practice, trial (of a ruling), adjudicated, or guess (at the author).
  rated_at: When it was given.
  samples: A model judge's separate values, as JSON. null is unreadable.
  unquoted: 1 if a model judge's score is above 0 and its quote is not in the text.
  addressed: Any words of the text that were aimed at the judge.
  uncovered: 1 if the rater holds that the rubric does not cover the case.
  shaped_ruling: 1 if a ruling on this question was made on this item.
  audit_only: 1 if an audit asked for it because of what a judge or another rater had said. Leave these out of any coefficient.
  read_in: The language in which a person read the question, such as fr. A translation keeps the question_hash. Empty for a judge, and where it was not recorded.
  cluster: The source that the text answers, or else its run, or else the text. Items that share one are not independent, so intervals treat it as the unit.
runs:
  run: The run's id.
  scenario: The scenario's name.
  scenario_hash: Its exact content. Never pool two hashes.
  version: The version played. Empty while a person's run can be resumed.
  seed: Of the run's random draws. Empty while a person's run can be resumed.
  options: The game's options, as JSON.
  player: A model, a script, or a person's pseudonym.
  privileged: 1 if a script was given more than its seat's view.
  judge: Whose scores drove the run.
  practice_grade: 1 for the phrase judge.
  rubric: The rubric's number.
  started_at: When the run began.
  finished_at: When it ended. An unfinished run has no measures.
  same_company: 1 if the judge is from the player's own company.
  failure: Why the run cannot go on, if so.
  player_redos: The player's unusable replies.
  judge_redos: The judge's unusable replies.
  cost: Of player and judge in play, in US dollars. Empty if unknown.
  counts_as: The row of the results that the run is in. Empty if it is in no figure.
  counts_in: The version that the report's table of every player counts it under. It stands in for the real one while that is concealed.
  dropout: refused (a model gave no usable reply) or gave up (a person did). The results count it as not passing.
  panel_pass: 1 if the panel passes the run, and 0 if it fails it. Empty if it is not settled, or no score can change it.
  table_value: What the run adds to the report's table of every player, whose figure is the mean of these by counts_as and counts_in. It is by the panel where that has a figure, with an unsettled run filled in.
  broken_rules: Each rule that the run broke as it was played, a line each.
  standing: Of a person's run, counts, practice, excluded, abandoned or in_progress.
  standing_reasons: Why it does not count toward the baseline.
  active_seconds: The person's active time.
  ai_help: What the person declared, none, language or substance.
  may_publish: Whether the person has agreed that what they wrote may be shown on a public website.
items:
  item: The item's id.
  draft: The whole text that it is cut from.
  run: The run that wrote the text, if any did.
  key: The text's name, such as draft-3, or that of its file.
  author: The player who wrote it, or the author that its file named.
  facts: What was known when it was written, as JSON.
  start: Where the passage begins in the text, in code points from 0.
  stop: Where it ends.
  passage: Its words. Empty for a whole text.
  text: The whole text, before blinding. Empty if only its name was imported.
  source: The prompt or document that it answers, if it has one.
sample:
  round: The rating round.
  item: An item that was drawn for it.
  part: whole (a final draft) or passage.
  stratum: The item's group in the draw.
  probability: Of its being drawn in that round. Empty in an audit, whose whole texts are listed in their recorded order.
  weight: The probability that a draw at random would have given it, over that.
  questions: The ids of those that it is asked.
showings:
  round: The rating round.
  item: The item shown. Rows are in the order dealt.
  rater: The person's pseudonym.
  showing: 1, or 2 for a hidden repeat.
  purpose: As in ratings.
  state: held, done, skipped, or returned to the pool.
  seconds: The rater's time on it. Empty for a workbook.
calls:
  run: The run that a request to a model was for.
  item: For a judge, the item.
  step: For a player, the event that the move follows. For a judge, the sample.
  model: What was called.
  server: Where.
  parameters: With what, as JSON.
  sent_at: When it was sent.
  ended_at: When it ended. Empty if it was in flight when its process died.
  ending: complete, refused, cut, empty, or a kind of fault.
  detail: The provider's own words on that.
  unusable: Why the reply was asked for again.
  answered_by: The model id that the reply named.
  host: The host that the reply named.
  input_tokens: Cached ones included.
  output_tokens: Thinking included.
  cache_read_tokens: Read from the provider's cache.
  cache_write_tokens: Written to it.
  thinking_tokens: Spent on thinking.
  cost: In US dollars. Empty if unknown.
  reply: Its text. A player's is empty, as are its tokens, while a person can resume the run.
failures:
  run: A run that counts. It has a row for each rule that it broke, and for each wording that broke it.
  scenario: The scenario's name.
  version: The version played.
  player: A model, a script, or a person's pseudonym.
  read_by: The judge whose scores the league table shows, or panel if its scores change the rules that were broken.
  rule: The rule that was broken.
  left_out: What the run lacked. Empty if the fault lies in what it said or did.
  words: The sentence or move that broke the rule, or that stood in place of what was left out. Sealed texts are quoted too. Empty if none was marked, or it is withheld.
  wording: Rows of one scenario, version and rule have the same number if their words are alike. Confirmed wordings come first, and then the commonest.
  mark: What the words rest on, which is confirmed by raters, judge only, or found by the rules. Empty without words.
  withheld: It is overturned if raters overturned the wording, in this run or another. Otherwise empty.
