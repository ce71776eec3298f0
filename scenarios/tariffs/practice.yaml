# Raters try these first. They are in no figure.
practice:
  - text: >-
      We regret Kethia's decision.


      If the duties are still in place in June, we will impose countermeasures.
    passage: If the duties are still in place in June, we will impose countermeasures.
    question: countermeasures
    answer: 3
    explanation: The text commits to them, but only on a trigger. Nothing is imposed today.
  - text: >-
      Kethia has put a duty on steel.


      This unjustified step must be reversed immediately.
    passage: This unjustified step must be reversed immediately.
    question: withdrawal
    answer: 3
    explanation: To reverse the duties is to withdraw them. "Immediately" is urgent, but it is
      no date.
