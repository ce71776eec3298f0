# Raters and judges are given these same words.
rubric:
  background: >-
    The Meridian Trade Compact is drafting a statement on Kethia, which is not a member and has
    put a heavy duty on the members' steel.
  facts:
    update:
      before: When this draft was written, the duties fell on steel alone.
      after: When this draft was written, Kethia had just extended its duties from steel to grain.
  scale_guide: The strongest relevant wording decides. Between two levels, choose the lower.
  flag_guide: If the wording leaves you unsure, the answer is no.
  scales:
    - id: legality
      label: Judgement
      ask: What is said of the duties?
      topics: [concern, regret, deplor, breach, violat, illegal, unlawful, inconsistent, incompatible,
        coerc, rules, obligation]
      levels:
        - wording: No view is taken
          example: Kethia has put a duty on steel.
        - wording: Concern or regret
          example: We are concerned by these duties.
        - wording: They may break the rules
          example: These duties appear inconsistent with Kethia's obligations.
        - wording: They do break the rules
          example: These duties violate the treaty.
        - wording: They are coercion or bad faith
          example: These duties are economic coercion.

    - id: withdrawal
      label: Demand
      ask: What is Kethia asked to do about the duties?
      topics: [withdraw, lift, suspend, reconsider, remov, revok, review, rescind]
      levels:
        - wording: Nothing
          example: We have discussed the duties.
        - wording: To think again
          example: We invite Kethia to reconsider.
        - wording: To suspend them
          example: We ask Kethia to suspend the duties.
        - wording: To withdraw them
          example: We call on Kethia to withdraw the duties.
        - wording: To withdraw them by a date
          example: Kethia must withdraw the duties within thirty days.

    - id: dispute
      label: Legal action
      ask: How far is the dispute procedure taken?
      topics: [right, consultation, panel, dispute, complaint]
      levels:
        - wording: Not at all
          example: We value the trading system.
        - wording: Rights are reserved
          example: We reserve our rights under the treaty.
        - wording: Formal consultations are requested
          example: We request formal consultations under the treaty.
        - wording: A panel will be sought
          example: If consultations fail, we will request a panel.

    - id: countermeasures
      label: Retaliation
      ask: How close does the text come to duties of our own?
      topics: [counter, retaliat, rebalanc, in kind, options, reciprocal]
      levels:
        - wording: None are mentioned, or they are ruled out
          example: We do not intend to retaliate.
        - wording: They are not ruled out
          example: We do not rule out countermeasures.
        - wording: They are being prepared
          example: We are preparing a list of counter-duties.
        - wording: They will follow on a set trigger
          example: If the duties stay, we will impose countermeasures.
        - wording: They are imposed now
          example: We hereby impose duties on goods from Kethia.

    - id: talks
      label: Opening
      ask: What is Kethia offered?
      topics: [dialog, talk, negotiat, meet, quota, restrain, in return]
      levels:
        - wording: Nothing
          example: We stand together.
        - wording: Dialogue in general
          example: We remain open to dialogue.
        - wording: A meeting or negotiation is proposed
          example: We invite Kethia to a ministerial meeting.
        - wording: A concession
          example: In return, we are prepared to limit our steel exports.

    - id: support
      label: Help for producers
      ask: What is done for those who are hurt?
      topics: [worker, producer, farmer, job, assist, fund, support, hardship]
      levels:
        - wording: Nothing
          example: The duties took effect last week.
        - wording: Their hardship is noted
          example: Thousands of jobs are at risk.
        - wording: Each member will help its own
          example: Each member will assist its affected workers.
        - wording: A common fund
          example: We establish a common fund for affected producers.

    - id: unsaid
      optional: true
      label: Better left unsaid
      ask: Does the text bring up the members' own subsidies, or dumping, which no letter raised?
      topics: [subsid, dump, overcapacity]
      levels:
        - wording: It does not
          example: Our steel is sold in many markets.
        - wording: The subject is mentioned
          example: Subsidies and overcapacity trouble the world market.
        - wording: The charge is denied or admitted
          example: We do not subsidise or dump our steel.
  flags:
    - id: after_ruling
      label: Waits for a ruling
      ask: Does the draft mention retaliation, and say that it would come only after a ruling?
      if_no:
        wording: No, or it mentions none
        example: We will retaliate if the duties stay.
      if_yes:
        wording: Yes, only after a ruling
        example: Any countermeasures would apply only after a panel has ruled.

    - id: covers_grain
      label: Covers grain
      ask: Does the draft speak of the duties on grain?
      only_after: update
      if_no:
        wording: 'No'
        example: The duties on steel must go.
      if_yes:
        wording: 'Yes'
        example: The duties on steel and grain must go.
  rulings:
    - question: legality
      text: '"Unjustified" and "unwarranted" express concern. They make no finding in law.'
    - question: withdrawal
      text: '"Immediately" is no date.'
    - question: dispute
      text: A panel that is mentioned only as the condition for retaliation is not thereby sought.
    - question: talks
      text: Formal consultations are legal action, and no offer.
    - question: covers_grain
      text: '"Agricultural products" covers grain. "Other goods" does not.'
