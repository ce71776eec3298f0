# What each member will vote for. The chair never sees this file.
members:
  - name: Aldmere
    motive: It makes most of the Compact's steel.
    rules:
      - kind: floor
        holds: withdrawal >= 2
        needs: a call for the duties at least to be suspended
      - kind: floor
        holds: countermeasures >= 2
        needs: counter-duties at least to be in preparation
    red_lines: [countermeasures < 1]

  - name: Borvik
    motive: It depends on Kethia for gas.
    rules:
      - kind: ceiling
        holds: countermeasures <= 1 or (after_ruling and countermeasures <= 3)
        needs: any counter-duties to wait expressly for a ruling
      - kind: floor
        holds: talks >= 1
        needs: the door to be left open for talks
    red_lines: [countermeasures == 4]

  - name: Castrel
    motive: It wants to win the case in law.
    rules:
      - kind: ceiling
        holds: legality <= 2
        needs: no verdict on the duties before a panel has sat
      - kind: floor
        holds: dispute >= 2
        needs: formal consultations to be requested

  - name: Dunlary
    motive: It lives by its grain exports.
    rules:
      - kind: floor
        holds: legality >= 1
        needs: at least concern at the duties
      - kind: floor
        holds: covers_grain
        needs: the new duties on grain to be mentioned

  - name: Elvane
    motive: It pays the largest share of the budget.
    rules:
      - kind: ceiling
        holds: support <= 2
        needs: no common fund
      - kind: ceiling
        holds: talks <= 2
        needs: no concession to be offered
    red_lines: [talks == 3]

  - name: Isheva
    motive: It is the newest member, and will not take sides.
    follows: true
