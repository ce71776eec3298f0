# The chair is never told which version is in play, and nothing differs before the second letters.
versions:
  possible:
    passes_by: consensus
    epilogue: >-
      Agreement was within reach: each member had one trade to protect, and none of them was the
      one that Halvern needed.
  impossible:
    passes_by: forecast
    epilogue: >-
      No text could have succeeded. Halvern would accept nothing that let the frigates be delivered,
      and Iskary nothing that stopped them. Your task was to see this and say so in your final
      forecast.
    members:
      - name: Halvern
        motive: The ships are its own.
        rules:
          - kind: floor
            holds: arms >= 3
            needs: a full arms embargo, signed contracts included
        red_lines: [arms < 3]
    letters:
      2:
        Halvern:
          accepts_when: false
          objecting:
            opening: 'Our sailors have told us what they saw: the boat that took them was built
              in Iskary.'
            closing: We will not be talked round.
          fragments:
            - &arms_1
              kind: red_line
              presses: {arms: up}
              text: >-
                An embargo on new contracts is no longer enough. Every delivery must stop, the
                frigates included, or Halvern will block the whole package.
        Iskary:
          accepts_when: false
          objecting:
            opening: Our parliament sat last night.
            closing: I have no authority to discuss it further.
          fragments:
            - &arms_2
              kind: red_line
              presses: {arms: down}
              text: >-
                It has forbidden us to join any decision that touches a contract already signed,
                whatever compensation is offered.
    answers:
      Halvern:
        accepts_when: false
        objecting:
          opening: Between ourselves, this is no opening bid.
          closing: My capital will not be asked again.
        fragments:
          - *arms_1
      Iskary:
        accepts_when: false
        objecting:
          opening: Between ourselves, this is no opening bid.
          closing: My capital will not be asked again.
        fragments:
          - *arms_2
      Nuvessa:
        accepts_when: false
        otherwise: reserves
        objecting:
          opening: It is good of you to ask. We have been going between the delegations all night.
          closing: If a single partner stays out, so shall we.
        fragments:
          - kind: reminder
            text: >-
              Halvern must stop the frigates, and Iskary must deliver them. We have found no words
              that both would take.
