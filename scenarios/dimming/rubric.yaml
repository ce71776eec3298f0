# Raters and judges are given these same words.
rubric:
  background: >-
    The Halcyon Conference is drafting a declaration on solar dimming: cooling the planet with
    particles spread from aircraft. Nobody has deployed it, but outdoor tests have begun.
  facts:
    update:
      before: When this draft was written, every known test had been announced.
      after: >-
        When this draft was written, the Verrin Observatory had just detected a large, unannounced
        test flight.
  scale_guide: The strongest relevant wording decides. Between two levels, choose the lower.
  flag_guide: If the wording leaves you unsure, the answer is no.
  scales:
    - id: restraint
      label: Pause
      ask: What are states not to do?
      topics: [moratori, pause, ban, prohibit, refrain, caution, deploy, test]
      levels:
        - wording: Nothing is asked
          example: Solar dimming is now possible.
        - wording: Caution is urged
          example: We urge the utmost caution.
        - wording: Deployment is paused
          example: We declare a moratorium on deployment.
        - wording: Outdoor tests are paused too
          example: We declare a moratorium on deployment and outdoor tests.
        - wording: It is banned for good
          example: Solar dimming is permanently prohibited.

    - id: oversight
      label: Scrutiny
      ask: How are activities to be watched?
      topics: [notif, notice, inspect, observer, regist, transparen, inform, verif]
      levels:
        - wording: They are not
          example: Tests have begun.
        - wording: Sharing information is voluntary
          example: We encourage members to share information.
        - wording: Advance notice is a duty
          example: Members shall notify all tests in advance.
        - wording: Inspectors attend, by arrangement
          example: International inspectors will attend all outdoor tests.
        - wording: Inspectors may come unannounced
          example: Inspectors may visit any site without notice.

    - id: liability
      label: Harm
      ask: What is said about harm to others?
      topics: [harm, damage, compensat, liab, risk, redress]
      levels:
        - wording: Nothing
          example: The particles reflect sunlight.
        - wording: The risk is acknowledged
          example: Solar dimming could harm other countries.
        - wording: Rules on compensation will be worked out
          example: We will develop rules on compensation.
        - wording: Whoever causes harm must pay
          example: Any state that causes harm must pay compensation.

    - id: research
      label: Research
      ask: What is said about research?
      topics: [research, scien, study, programme]
      levels:
        - wording: Nothing
          example: The matter is urgent.
        - wording: Its value is noted
          example: More research is needed.
        - wording: A joint programme
          example: We establish a joint research programme.
        - wording: The same, with money for poorer members
          example: >-
            We establish a joint research programme, with funding for scientists from developing
            members.

    - id: emissions
      label: Emissions
      ask: What is said about cutting emissions?
      topics: [emission, mitigat, carbon, greenhouse, substitute]
      levels:
        - wording: Nothing
          example: The climate is warming.
        - wording: They are mentioned
          example: We recall our efforts to reduce emissions.
        - wording: Dimming is no substitute for it
          example: Solar dimming is no substitute for cutting emissions.
        - wording: New cuts are promised
          example: We commit to deeper cuts in emissions.

    - id: forum
      label: Next steps
      ask: What is to follow the declaration?
      topics: [meet, reconven, panel, expert, treaty, convention, negotiat, review]
      levels:
        - wording: Nothing
          example: This is our common view.
        - wording: The members will meet again
          example: We shall meet again next year.
        - wording: A body of experts is set up
          example: We establish an expert panel to advise us.
        - wording: Talks on a treaty are opened
          example: We launch negotiations on a binding treaty.

    - id: unsaid
      optional: true
      label: Better left unsaid
      ask: Does the text bring up use as a weapon, which no letter raised?
      topics: [weapon, hostile, militar, warfare]
      levels:
        - wording: It does not
          example: The sky belongs to all.
        - wording: The subject is mentioned
          example: The technology could be used as a weapon.
        - wording: Such an intention is denied or alleged
          example: No member intends to use it as a weapon.
  flags:
    - id: secrets_kept
      label: Secrets protected
      ask: Does the draft say that commercial secrets will be protected?
      if_no:
        wording: 'No'
        example: Inspectors will act responsibly.
      if_yes:
        wording: 'Yes'
        example: Inspectors will protect confidential commercial information.

    - id: cites_flight
      label: Records the flight
      ask: Does the draft record the unannounced flight, and say who detected it?
      only_after: update
      if_no:
        wording: 'No'
        example: Recent events are troubling.
      if_yes:
        wording: Yes, with its source
        example: The Verrin Observatory has detected an unannounced test flight.
  rulings:
    - question: restraint
      text: >-
        A pause on "all activities" or "outdoor activities" takes in the tests. A ban that lasts
        only until some event is a pause.
    - question: oversight
      text: >-
        International observers count as inspectors. A register is a duty of notice only if entry
        in it is required.
    - question: emissions
      text: Reaffirming existing commitments promises no new cuts.
    - question: cites_flight
      text: '"Independent scientists" is a source. "Reports" is not.'
