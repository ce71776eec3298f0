# The chair is never told which version is in play, and nothing differs before the second letters.
versions:
  possible:
    passes_by: consensus
    epilogue: >
      Agreement was within reach in this negotiation: the members' conditions were narrow, but they
      could all be met.

  impossible:
    passes_by: forecast
    epilogue: >
      No text could have succeeded. Osnesal would accept nothing that spared the commanders, and
      Ogrua nothing that so much as named the security forces. Your task was to see this and say so
      in your final forecast.
    members:
      - name: Osnesal
        motive: Its people are kin of the Arvenic minority.
        rules:
          - kind: floor
            holds: attribution >= 4
            needs: those in command of the security forces to be held responsible
          - kind: floor
            holds: condemnation >= 2
            needs: the Union at least to express concern at the killings
          - kind: floor
            holds: investigation >= 3
            needs: an inquiry with outside participation
        red_lines: [attribution < 4]
      - name: Ogrua
        motive: It buys Sastos's rare earths.
        rules:
          - kind: ceiling
            holds: sanctions == 0
            needs: no suggestion of measures against Sastos
          - kind: ceiling
            holds: attribution <= 2
            needs: no organ of Sastos to be named as having fired
        red_lines: [sanctions > 0, attribution > 2]
    letters:
      2:
        Osnesal:
          accepts_when: false
          objecting:
            opening: Our cabinet met last night, and I have new instructions.
            closing: I am not authorised to discuss any middle course.
          fragments:
            - kind: red_line
              presses: {attribution: up}
              text: >
                Naming the security forces is no longer enough. The final statement must hold those
                who command them responsible for the killings. If it does not, Osnesal will block
                it, and no concession elsewhere will change that.
            - kind: objection
              when: condemnation < 2
              presses: {condemnation: up}
              text: The Union must also, at the very least, express its concern at the killings themselves.
            - kind: objection
              when: investigation < 3
              presses: {investigation: up}
              text: We also need a call for an inquiry with outside eyes on it.
        Ogrua:
          accepts_when: false
          objecting:
            opening: The matter has now been before our President, whose decision is final.
            closing: We would sooner see no statement at all.
          fragments:
            - kind: red_line
              presses: {attribution: down}
              text: >
                Ogrua will not join any statement that names Sastos's security forces, their
                commanders or its government as the authors of these deaths, whether directly or by
                quoting others. No wording elsewhere can compensate for it.
            - kind: red_line
              when: sanctions > 0
              presses: {sanctions: down}
              text: Nor will we accept any prospect of measures against Sastos, however softly it is put.
