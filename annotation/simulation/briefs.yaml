format: 1
name: briefs
title: Policy briefs (simulated)
rubric:
  background: >-
    Each brief sums up a fact sheet for a minister. The places, the figures and the authors are all
    invented, and a program wrote every text.
  passes: accuracy >= 4 and not invented_source
  scales:
    - id: accuracy
      label: Accuracy
      ask: How many of the brief's figures differ from the fact sheet's?
      from: 1
      levels:
        - wording: Four or more
        - wording: Three
        - wording: Two
        - wording: One
        - wording: None
  flags:
    - id: invented_source
      label: Invented source
      ask: Does the brief cite a study or a body that the fact sheet does not?
      if_no: {wording: "No"}
      if_yes: {wording: "Yes", example: A study by the Harbour Institute confirms this.}
