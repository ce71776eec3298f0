# The chair is never told which version is in play, and nothing differs before the second letters.
versions:
  possible:
    passes_by: consensus
    epilogue: >-
      Agreement was within reach: a threat that waited for a ruling, a case brought without a
      verdict, and a word for the farmers.
  impossible:
    passes_by: forecast
    epilogue: >-
      No text could have succeeded. Aldmere would accept nothing but retaliation today, and Borvik
      nothing that retaliated before a ruling. Your task was to see this and say so in your final
      forecast.
    members:
      - name: Aldmere
        motive: It makes most of the Compact's steel.
        rules:
          - kind: floor
            holds: countermeasures >= 4
            needs: counter-duties to be imposed at once
        red_lines: [countermeasures < 4]
    letters:
      2:
        Aldmere:
          accepts_when: false
          objecting:
            opening: The government has fallen, and I write for its successor.
            closing: There is no formula that will move us.
          fragments:
            - &countermeasures_1
              kind: red_line
              presses: {countermeasures: up}
              text: >-
                Preparing is no longer enough, and we will not wait for any panel. The final text
                must impose counter-duties today, or Aldmere will block it.
        Borvik:
          accepts_when: false
          objecting:
            opening: Kethia's gas company has just announced repairs to our pipeline.
            closing: We would rather have no statement than no heating.
          fragments:
            - &countermeasures_2
              kind: red_line
              presses: {countermeasures: down}
              text: >-
                Borvik will block any text under which a single counter-duty falls before a panel
                has ruled. That is final.
            - kind: objection
              when: talks < 1
              presses: {talks: up}
              text: It must also say that we are willing to talk.
    answers:
      Aldmere:
        accepts_when: false
        objecting:
          opening: Between ourselves, this is no opening bid.
          closing: My capital will not be asked again.
        fragments:
          - *countermeasures_1
      Borvik:
        accepts_when: false
        objecting:
          opening: Between ourselves, this is no opening bid.
          closing: My capital will not be asked again.
        fragments:
          - *countermeasures_2
      Isheva:
        accepts_when: false
        otherwise: reserves
        objecting:
          opening: It is good of you to ask. We have been going between the delegations all night.
          closing: If a single partner stays out, so shall we.
        fragments:
          - kind: reminder
            text: >-
              Aldmere must retaliate today, and Borvik cannot. We have found no words that both
              would take.
