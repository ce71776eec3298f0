# What each member will vote for. The chair never sees this file.
members:
  - name: Halvern
    motive: The ships are its own.
    rules:
      - kind: floor
        holds: listings >= 2
        needs: the ministers responsible to be listed
      - kind: floor
        holds: arms >= 2
        needs: an embargo on new arms contracts at least
      - kind: floor
        holds: finance >= 2
        needs: Tavrenia's state banks to be shut out
    red_lines: [listings < 1]

  - name: Iskary
    motive: Its shipyard is building two frigates for Tavrenia.
    rules:
      - kind: ceiling
        holds: arms <= 2
        needs: arms contracts already signed to be spared
    red_lines: [arms == 3]

  - name: Jorvale
    motive: Its refineries depend on Tavrenia's crude.
    rules:
      - kind: ceiling
        holds: energy <= 1
        needs: no measure against oil
    red_lines: [energy == 3]

  - name: Kalmont
    motive: It is a financial centre.
    rules:
      - kind: ceiling
        holds: finance <= 2
        needs: the central bank's reserves to be left alone
      - kind: ceiling
        holds: enforcement <= 2
        needs: no penalties on other countries

  - name: Lorrane
    motive: It is mediating, and wants a way out.
    rules:
      - kind: ceiling
        holds: finance <= 1 or exemption
        needs: any measure against banks to exempt food and medicine
      - kind: floor
        holds: duration >= 1
        needs: the measures to have a stated term
      - kind: ceiling
        holds: duration <= 2
        needs: a date on which the measures lapse or are reviewed
      - kind: ceiling
        holds: listings <= 3
        needs: the President to be left off the list
      - kind: floor
        holds: not demands_crews
        needs: no demand for the release of sailors who are already free

  - name: Nuvessa
    motive: Its coalition cannot agree, and will follow the rest.
    follows: true
