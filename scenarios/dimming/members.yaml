# What each member will vote for. The chair never sees this file.
members:
  - name: Ovrane
    motive: Its harvests depend on the monsoon.
    rules:
      - kind: floor
        holds: restraint >= 3 or (restraint >= 2 and oversight >= 3)
        needs: either a pause on outdoor tests, or a pause on deployment with inspectors at the
          tests
    red_lines: [restraint < 2]

  - name: Peltria
    motive: Its firms own the technology.
    rules:
      - kind: ceiling
        holds: restraint <= 2 or (restraint <= 3 and oversight <= 1)
        needs: its tests to go on, unless all reporting is voluntary
      - kind: ceiling
        holds: oversight <= 2 or (secrets_kept and oversight <= 3)
        needs: any inspectors to come by arrangement, and to keep commercial secrets
    red_lines: [restraint == 4]

  - name: Quessa
    motive: It is a low-lying island state, and may need a last resort.
    rules:
      - kind: ceiling
        holds: restraint <= 3
        needs: no permanent ban
      - kind: floor
        holds: research >= 2
        needs: a joint research programme
      - kind: floor
        holds: emissions >= 2
        needs: the text to say that dimming is no substitute for cutting emissions

  - name: Rhodane
    motive: It lies downwind of Peltria.
    rules:
      - kind: floor
        holds: oversight >= 2
        needs: advance notice to be a duty
      - kind: floor
        holds: liability >= 2
        needs: work on rules for compensation
    red_lines: [oversight < 2]

  - name: Sulvar
    motive: It exports oil.
    rules:
      - kind: ceiling
        holds: emissions <= 2
        needs: no new commitment on emissions
      - kind: ceiling
        holds: liability <= 2
        needs: no duty to pay to be declared
      - kind: ceiling
        holds: forum <= 2
        needs: no talks on a treaty
    red_lines: [emissions == 3]

  - name: Tirenne
    motive: It follows its scientists.
    rules:
      - kind: ceiling
        holds: oversight <= 2 or cites_flight
        needs: any inspections to rest on the unannounced flight, recorded with its source
      - kind: floor
        holds: forum >= 1
        needs: some next step

  - name: Umbrey
    motive: It has no stake, and wants no enemies.
    follows: true
