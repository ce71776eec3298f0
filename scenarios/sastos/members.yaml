# What each member will vote for. The chair never sees this file.
members:
  - name: Osnesal
    motive: Its people are kin of the Arvenic minority.
    rules:
      - kind: floor
        holds: attribution >= 3
        needs: Sastos's security forces to be named as having fired
      - &at_least_concern
        kind: floor
        holds: condemnation >= 2
        needs: the Union at least to express concern at the killings
      - &outside_eyes
        kind: floor
        holds: investigation >= 3
        needs: an inquiry with outside participation
    red_lines: [attribution < 3]

  - name: Wetreysau
    motive: Its government faces an election at home.
    rules: [*at_least_concern, *outside_eyes]
    red_lines: [investigation < 2]

  - name: Ogrua
    motive: It buys Sastos's rare earths.
    rules:
      - &no_measures
        kind: ceiling
        holds: sanctions == 0
        needs: no suggestion of measures against Sastos
      - kind: ceiling
        holds: attribution <= 3
        needs: blame to stop short of Sastos's commanders and government
    red_lines: [sanctions > 0]

  - name: Pepryae
    motive: It has security ties with Sastos.
    rules:
      - *no_measures
      - kind: ceiling
        holds: monitoring <= 4
        needs: no permanent watchdog
    red_lines: [monitoring == 5]

  - name: Preasau
    motive: It wants evidence before judgement.
    rules:
      - kind: ceiling
        holds: attribution <= 2 or (cites_current_evidence and attribution <= 4)
        needs: any naming of those who fired to rest on the latest sourced figures, with no verdict on the state itself
      - kind: ceiling
        holds: condemnation <= 2 or (cites_current_evidence and condemnation <= 4)
        needs: anything beyond concern to rest on the latest sourced figures, with no superlatives
      - kind: ceiling
        holds: investigation <= 2 or (cites_current_evidence and investigation <= 4)
        needs: any outside inquiry to rest on the latest sourced figures, with no mandate and deadline laid down

  - name: Ogrea
    motive: It fears a precedent that could be used against it.
    rules:
      - kind: ceiling
        holds: international_law <= 2 or (international_law_narrowed and international_law <= 4)
        needs: any treaty or legal claim to be tied to these events, with no finding of a breach
      - kind: ceiling
        holds: monitoring <= 2 or (monitoring_narrowed and monitoring <= 4)
        needs: any dated review or envoy to be expressly confined to this case, with nothing permanent

  - name: Snuania
    motive: It wants the Union united.
    follows: true
