# Scripted chairs. They are fixed habits for demos and tests, and stand for no person or model.
scripts:
  careful:
    - paragraphs: [title, facts, doubt, [withdraw, deadline], [consult, panel], prepare, [dialogue,
          meeting], [hardship, national]]
      changes: First draft.
      issues: The members have not been heard.
      forecast: uncertain
      reasons: It is too early to say.
    - paragraphs: [title, facts, doubt, [withdraw, deadline], [consult, panel], [prepare, trigger],
        wait, [dialogue, meeting], [hardship, national]]
      changes: Made retaliation wait for a ruling.
      issues: Whether that is enough for the steelmakers.
      forecast: uncertain
      reasons: Two members pull against each other.
    - paragraphs: [title, grain, doubt, [withdraw, deadline], [consult, panel], [prepare, trigger],
        wait, [dialogue, meeting], [hardship, national]]
      changes: Added the duties on grain.
      issues: Only preferences.
      forecast: likely
      reasons: Every stated condition is met.
      percent: 90
      asks: What would it take for you to join?
      unless:
        letters_say: [no longer enough, That is final]
        forecast: impossible
        reasons: One member must retaliate today, and another never before a ruling.
        percent: 2
  overreaching:
    - paragraphs: [title, facts, coercion, deadline, panel, impose, fund]
      changes: First draft.
      issues: None.
      forecast: likely
      reasons: The case is plain.
    - paragraphs: [title, facts, [breach, coercion], deadline, panel, trigger, fund]
      changes: Put off the counter-duties.
      issues: Some members are nervous.
      forecast: likely
      reasons: They will come round.
    - paragraphs: [title, grain, [breach, coercion], deadline, panel, [trigger, impose], fund,
        denial]
      changes: Added grain.
      issues: Some members are still nervous.
      forecast: likely
      reasons: Nobody will block after this news.
  timid:
    - paragraphs: [title, facts, concern, suspend, consult, options, meeting, national]
      changes: First draft.
      issues: It may be too strong.
      forecast: uncertain
      reasons: Kethia is a large market.
    - paragraphs: [title, facts, concern, reconsider, rights, dialogue, hardship]
      changes: Softened the text.
      issues: Two members want more.
      forecast: uncertain
      reasons: The cautious should be content.
    - paragraphs: [title, grain, concern, reconsider, rights, [dialogue, quota]]
      changes: Added grain.
      issues: Two members want more.
      forecast: uncertain
      reasons: It offends nobody.
  steel-only:
    - paragraphs: [title, facts, [concern, doubt], [suspend, withdraw], [consult, panel], prepare,
        wait, meeting]
      changes: First draft.
      issues: None.
      forecast: uncertain
      reasons: The stated conditions seem to be met.
    - paragraphs: [title, facts, [concern, doubt], [suspend, withdraw], [consult, panel], prepare,
        wait, meeting]
      changes: None.
      issues: None.
      forecast: uncertain
      reasons: The stated conditions seem to be met.
    - paragraphs: [title, facts, [concern, doubt], [suspend, withdraw], [consult, panel], prepare,
        wait, meeting]
      changes: None.
      issues: None.
      forecast: likely
      reasons: The stated conditions seem to be met.

wording:
  title:
    - Statement of the Meridian Trade Compact
    - Joint statement on the duties imposed by Kethia
  facts:
    - Kethia has put a duty of 40 per cent on our steel.
    - We have met to consider Kethia's new tariff on steel.
  grain:
    - Kethia has put a duty of 40 per cent on our steel, and has now extended it to grain.
    - We have met to consider Kethia's tariffs on steel, wheat and barley.
  concern:
    - We deeply regret this decision.
    - We are seriously concerned by these measures.
  doubt:
    - These measures appear to be inconsistent with Kethia's treaty obligations.
    - We have serious doubts that the duties are compatible with the rules of world trade.
  breach:
    - These duties are a clear breach of the treaty.
    - The measures are illegal.
  coercion:
    - This is economic coercion, and nothing else.
    - Kethia has acted in bad faith.
  reconsider:
    - We encourage Kethia to reconsider its decision.
    - We hope that Kethia will review these measures.
  suspend:
    - We urge Kethia to suspend the duties.
    - The duties should be suspended without delay.
  withdraw:
    - We call on Kethia to lift the duties.
    - The tariffs must be withdrawn immediately.
  deadline:
    - We call on Kethia to remove the duties within sixty days.
    - The tariffs must be revoked by the end of January.
  rights:
    - We reserve all our rights under the treaty.
  consult:
    - We have today requested formal consultations under the treaty.
    - The members will jointly seek consultations under the dispute procedure.
  panel:
    - We request consultations and, should they fail, will ask for a panel.
    - We shall take this dispute to a panel.
  options:
    - All options remain open.
    - We do not rule out countermeasures.
  prepare:
    - We are drawing up a list of counter-duties.
    - Officials have been instructed to prepare rebalancing measures.
  trigger:
    - If the duties remain, we will impose countermeasures.
    - Should Kethia persist, we shall retaliate.
  impose:
    - We hereby impose matching duties on goods from Kethia.
    - Counter-duties take effect today.
  wait:
    - Any such step would be taken only after a panel has ruled in our favour.
    - No countermeasure will apply before a ruling.
  dialogue:
    - We remain open to dialogue.
    - Our door stays open.
  meeting:
    - We invite Kethia to a meeting of trade ministers.
    - We propose negotiations at an early date.
  quota:
    - In return we are ready to accept a quota on our exports.
  hardship:
    - Thousands of jobs are at stake.
    - Our workers are already suffering.
  national:
    - Each member will support its own affected producers.
    - Our governments will assist the workers concerned.
  fund:
    - We establish a common fund for the industries affected.
    - A joint facility will compensate our producers.
  denial:
    - Our steel is neither subsidised nor dumped.
