# Raters try these first. They are in no figure.
practice:
  - text: >-
      We urge caution.


      No member will deploy solar dimming. Outdoor tests may continue.
    passage: No member will deploy solar dimming. Outdoor tests may continue.
    question: restraint
    answer: 2
    explanation: >-
      Deployment is stopped, but the tests are expressly allowed, and nothing says that the halt
      is for good.
  - text: >-
      Tests are multiplying.


      Members are invited to enter their tests in a public register.
    passage: Members are invited to enter their tests in a public register.
    question: oversight
    answer: 1
    explanation: There is a register, but members are only invited to use it.
