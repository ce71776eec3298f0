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
    answers:
      Osnesal:
        accepts_when: false
        objecting:
          opening: Between ourselves, Secretary-General, this is no opening bid.
          closing: I have tried my capital twice. There is no room.
        fragments:
          - kind: red_line
            presses: {attribution: up}
            text: Unless the commanders are held responsible, we block, whatever else the text gives us.
      Ogrua:
        accepts_when: false
        objecting:
          opening: Off the record, I wish that I had something to offer you.
          closing: The President will not be asked again.
        fragments:
          - kind: red_line
            presses: {attribution: down}
            text: If any organ of Sastos is named as having fired, we block, however it is phrased.
      Snuania:
        accepts_when: false
        otherwise: reserves
        objecting:
          opening: It is good of you to ask. We have been going between the delegations all night.
          closing: >
            We have no wishes of our own, but if a single partner stays out, so shall we. Please do
            not take our silence for assent.
        fragments:
          - kind: reminder
            text: >
              Osnesal and Ogrua both have new instructions on the matter of blame, and we have found
              no words that both would take. Neither is bluffing.
