# What an editor shows for each key, by the class that has it.
Rubric:
  background: Shown to every rater and judge.
  facts: By id, something that may have been known when a text was written.
  scale_guide: Guidance shown with every scale.
  flag_guide: Guidance shown with every flag.
  scales: Questions with ordered levels.
  flags: Questions with a yes or a no.
  rulings: Written decisions on wording that a question leaves open.
  passes: "In a rubric with no game, when an output passes: accuracy >= 4 and not invented_source."
  translations: By language, such as fr, the rubric and the practice items as raters may read them.
Translation:
  by: model or person. Raters and the report are told if it was a model.
  words: Each wording as it is written in the scenario, with its translation.
Scale:
  id: &id Its name in conditions and exports. Lower-case letters, digits and _.
  label: &label Its name for people.
  ask: &ask The question that a rater reads.
  levels: The answers, from the lowest upwards.
  from: The number of the first level, 0 or 1. Only a rubric with no game may begin at 1.
  topics: Word beginnings that make a paragraph worth asking about. They never affect a score.
Flag:
  id: *id
  label: *label
  ask: *ask
  if_no: The answer no, in words.
  if_yes: The answer yes, in words.
  only_after: A fact that must hold for the flag to be asked at all.
  drawn_only: It is asked only in drawn rooms, and the fixed versions are judged without it.
Level: {wording: The answer in words., example: Words that would earn it.}
Fact: {before: What a rater is told while it does not hold., after: And once it does.}
Ruling:
  question: The id of the scale or flag.
  text: The decision.
  precedents: Words that it was made on, each with the value that it gives them.
Practice:
  text: The text to rate.
  passage: The words of it to ask about, if not all.
  facts: The facts that held when it was written.
  question: The id of the scale or flag.
  answer: The right level. For a flag, 0 or 1.
  explanation: Shown once the rater has answered.
Book:
  language: The language that the patterns read. English (en) unless given.
  terms: Patterns by name, which others use as <name>.
  boundary: Where a sentence divides into clauses.
  denied_before: Words that negate a match just after them.
  denied_within: Words that negate a match that holds them.
  denied_after: Words that negate a match just before them.
  reported_before: Words that make a match someone else's proposal.
  questions: For every scale and flag, rules in order. The first that fires gives the value.
