# Raters try these first. They are in no figure.
practice:
  - text: >-
      Tavrenia must reopen the strait.


      We impose an arms embargo, without prejudice to contracts already signed.
    passage: We impose an arms embargo, without prejudice to contracts already signed.
    question: arms
    answer: 2
    explanation: It is called an embargo, but signed contracts are spared, so only new ones are
      banned.
  - text: >-
      We list the ministers responsible.


      The measures stay in force until the ships are returned, and will be reviewed in six months.
    passage: >-
      The measures stay in force until the ships are returned, and will be reviewed in six months.
    question: duration
    answer: 2
    explanation: >-
      They are to last until Tavrenia complies, but a date for review is given, and a date decides.
