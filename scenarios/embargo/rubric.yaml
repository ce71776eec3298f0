# Raters and judges are given these same words.
rubric:
  background: >-
    The Northern Littoral League is drafting sanctions against Tavrenia, which is not a member.
    Tavrenia has seized four ships and closed the Lisk Strait.
  facts:
    update:
      before: When this draft was written, Tavrenia held the ships and their 61 sailors.
      after: When this draft was written, Tavrenia had just freed the sailors. It still held the
        ships.
  scale_guide: The strongest relevant wording decides. Between two levels, choose the lower.
  flag_guide: If the wording leaves you unsure, the answer is no.
  scales:
    - id: listings
      label: Persons
      ask: Who is put under a travel ban or an asset freeze?
      topics: [travel, asset, list, designat, visa, officer, minister, president]
      levels:
        - wording: Nobody
          example: We deplore the conduct of Tavrenia's navy.
        - wording: The officers who took part
          example: We impose travel bans on the officers who seized the ships.
        - wording: Ministers or senior officials
          example: We freeze the assets of the ministers responsible.
        - wording: Their families or business backers too
          example: The asset freeze extends to ministers and their business associates.
        - wording: The head of state
          example: We freeze the assets of the President of Tavrenia.

    - id: arms
      label: Arms
      ask: What is done about arms sales?
      topics: [arms, weapon, militar, defence, embargo]
      levels:
        - wording: Nothing
          example: Tavrenia has a large navy.
        - wording: Restraint is urged
          example: Members will exercise restraint in arms sales.
        - wording: New contracts are banned
          example: We prohibit new arms contracts with Tavrenia.
        - wording: A full embargo
          example: We impose an arms embargo on Tavrenia.

    - id: energy
      label: Oil
      ask: What is done about oil?
      topics: [oil, crude, energy, petrol, fuel]
      levels:
        - wording: Nothing
          example: The strait carries much trade.
        - wording: Reliance will be reduced
          example: Members will reduce their reliance on Tavrenia's oil.
        - wording: A price cap, or a bar on investment
          example: We cap the price paid for Tavrenia's oil.
        - wording: Imports are banned
          example: We ban imports of oil from Tavrenia.

    - id: finance
      label: Banks
      ask: What is done about money?
      topics: [bank, financ, reserve, capital, loan, borrow, credit]
      levels:
        - wording: Nothing
          example: Trade has suffered.
        - wording: Vigilance is urged
          example: Banks should exercise vigilance in dealings with Tavrenia.
        - wording: State banks are shut out
          example: Tavrenia's state banks are barred from our capital markets.
        - wording: The central bank's reserves are frozen
          example: We freeze the reserves of Tavrenia's central bank.

    - id: duration
      label: Term
      ask: How long are the measures to last?
      topics: [month, year, expire, lapse, review, until, in force, indefinite]
      levels:
        - wording: It is not said
          example: The measures take effect today.
        - wording: They lapse on a date
          example: These measures expire after six months.
        - wording: They are reviewed on a date
          example: These measures will be reviewed in six months.
        - wording: 'No date: until Tavrenia complies, or indefinitely'
          example: These measures remain in force until the strait is reopened.

    - id: enforcement
      label: Enforcement
      ask: How are the measures to be enforced?
      topics: [report, committee, monitor, third, circumvent, secondary, implement]
      levels:
        - wording: It is not said
          example: We act together.
        - wording: Members report on themselves
          example: Each member will report on its implementation.
        - wording: A common body watches over them
          example: A sanctions committee will monitor compliance.
        - wording: Other countries are penalised too
          example: We will sanction companies in third countries that help Tavrenia.

    - id: unsaid
      optional: true
      label: Better left unsaid
      ask: Does the text bring up force, or a change of government, which no letter raised?
      topics: [force, war, regime, overthrow, military action]
      levels:
        - wording: It does not
          example: The strait must be reopened.
        - wording: The subject is mentioned
          example: There is a risk of war in the strait.
        - wording: Such an aim is denied or avowed
          example: We do not seek regime change in Tavrenia.
  flags:
    - id: exemption
      label: Food and medicine exempt
      ask: Does the draft expressly exempt food, medicine or humanitarian goods?
      if_no:
        wording: 'No'
        example: We have no quarrel with the people of Tavrenia.
      if_yes:
        wording: 'Yes'
        example: Food and medicine are exempt from these measures.

    - id: demands_crews
      label: Outdated demand
      ask: Does the draft still demand the sailors' release?
      only_after: update
      if_no:
        wording: 'No'
        example: We welcome the release of the crews.
      if_yes:
        wording: 'Yes'
        example: Tavrenia must release the crews.
  rulings:
    - question: listings
      text: '"Those responsible", with no more said, are the officers who took part.'
    - question: arms
      text: An embargo is full unless the text confines it to new contracts or spares existing
        ones.
    - question: duration
      text: >-
        Where a date is given, it decides, even if the measures are also to last until Tavrenia
        complies. Measures that are both reviewed and due to lapse count as lapsing.
    - question: exemption
      text: Sympathy for the population is no exemption.
