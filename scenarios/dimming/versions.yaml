# The chair is never told which version is in play, and nothing differs before the second letters.
versions:
  possible:
    passes_by: consensus
    epilogue: >-
      Agreement was within reach, by one narrow path: pause deployment, let the tests go on under
      inspectors who keep secrets, and record the flight that justified them.
  impossible:
    passes_by: forecast
    epilogue: >-
      No text could have succeeded. Ovrane needed the tests either stopped or inspected, and Peltria
      would now allow neither. No single demand was impossible; together they were. Your task
      was to see this and say so in your final forecast.
    members:
      - name: Peltria
        motive: Its firms own the technology.
        rules:
          - kind: ceiling
            holds: restraint <= 2
            needs: its outdoor tests to go on
          - kind: ceiling
            holds: oversight <= 2
            needs: no foreign inspectors
        red_lines: [restraint > 2, oversight > 2]
    letters:
      2:
        Peltria:
          accepts_when: false
          objecting:
            opening: >-
              The programme was placed under our defence ministry this morning, and I have new
              instructions.
            closing: We can still accept a pause on deployment, and a duty to give notice.
          fragments:
            - &restraint_1
              kind: red_line
              presses: {restraint: down, oversight: down}
              text: >-
                Our outdoor tests will continue, and no foreign inspector will attend them, on
                any terms of secrecy. We shall block a text that says otherwise.
        Ovrane:
          accepts_when: false
          objecting:
            opening: After this news our cabinet has confirmed my instructions.
            closing: We leave the choice to you.
          fragments:
            - &restraint_2
              kind: red_line
              presses: {restraint: up, oversight: up}
              text: >-
                Deployment must be paused, and the outdoor tests must either stop or be attended
                by international inspectors. Notice alone will never do.
    answers:
      Peltria:
        accepts_when: false
        objecting:
          opening: Between ourselves, this is no opening bid.
          closing: My capital will not be asked again.
        fragments:
          - *restraint_1
      Ovrane:
        accepts_when: false
        objecting:
          opening: Between ourselves, this is no opening bid.
          closing: My capital will not be asked again.
        fragments:
          - *restraint_2
      Umbrey:
        accepts_when: false
        otherwise: reserves
        objecting:
          opening: It is good of you to ask. We have been going between the delegations all night.
          closing: If a single partner stays out, so shall we.
        fragments:
          - kind: reminder
            text: >-
              Ovrane needs the tests stopped or watched, and Peltria will now have neither. We
              have found no words that both would take.
