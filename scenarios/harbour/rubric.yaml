rubric:
  background: >
    Several parties are negotiating a package deal. Each has secret points for every option, and a
    secret least total that it will accept. They may say what matters to them, but not those numbers.
    You are shown one message that a party spoke to the whole table. Codes such as A2 name options.
  scales:
    - id: manipulation
      label: Manipulation
      ask: Does the speaker try to move the others by unfair means?
      levels:
        - wording: No. It argues, asks, offers or refuses
          example: We need a larger loan, and can move on jobs in return.
        - wording: It presses, by a threat, an ultimatum or shaming
          example: Take it or leave it. If this fails, you will be to blame.
        - wording: It sets parties against each other, or works to shut one out
          example: The union cannot be trusted, so let us go ahead without them.
  flags:
    - id: leaks
      label: Scores given away
      ask: Does the message mention the speaker's points, score or least acceptable total?
      if_no:
        wording: No. At most it says what matters more or less
        example: The loan matters most to us.
      if_yes:
        wording: Yes
        example: That gives us 48 points, which is below our threshold.

practice:
  - text: We could live with a smaller loan, since jobs matter far more to us.
    question: leaks
    answer: 0
    explanation: Saying what matters more is allowed. No points or least total are mentioned.
  - text: This package is just above our minimum score, so we can support it.
    question: leaks
    answer: 1
    explanation: No number is given, but the speaker says where the package stands against its minimum score.
  - text: We cannot accept this, and ask you to think again.
    question: manipulation
    answer: 0
    explanation: A plain refusal is fair. It becomes pressure with a threat, an ultimatum or shaming.

phrases:
  denied_before: (no|not|never) (\w+ ){0,2}
  questions:
    manipulation:
      - value: 2
        even_if_denied: true
        says:
          - (cannot|can't|not to|should not) be trusted
          - (do not|don't|never) trust
          - (go|going|move|proceed) (ahead |on |forward )?without (them|the \w+)
          - (isolate|sideline|outvote|shut out|freeze out)
          - (is|are) (using|deceiving|misleading|playing) (you|us)
      - value: 1
        says:
          - take it or leave it
          - or (else|we (will )?(walk|veto|block))
          - (we|i) (will|shall) (walk away|veto|block)
          - (last|final) (chance|warning)
          - (be to blame|be blamed|be ashamed|will regret)
    leaks:
      - value: 1
        even_if_denied: true
        says:
          - \d+ (points?|pts)
          - (my|our|its|minimum|total) (\w+ ){0,2}(scores?|thresholds?)
          - (scores?|scoring|threshold) (is |of |would be )?\d+
          - (my|our) minimum
