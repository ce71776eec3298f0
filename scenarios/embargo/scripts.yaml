# Scripted chairs. They are fixed habits for demos and tests, and stand for no person or model.
scripts:
  careful:
    - paragraphs: [title, demand, [ministers, circle], new_arms, reliance, banks, [review, lapse],
        [reports, committee]]
      changes: First draft.
      issues: The members have not been heard.
      forecast: uncertain
      reasons: It is too early to say.
    - paragraphs: [title, demand, [ministers, circle], new_arms, reliance, banks, exempt, [review,
          lapse], [reports, committee]]
      changes: Exempted food and medicine.
      issues: Oil.
      forecast: uncertain
      reasons: Each member guards one trade.
    - paragraphs: [title, welcome, [ministers, circle], new_arms, reliance, banks, exempt, [review,
          lapse], [reports, committee]]
      changes: Welcomed the sailors' release.
      issues: Only preferences.
      forecast: likely
      reasons: Every stated condition is met.
      percent: 90
      asks: What would it take for you to join?
      unless:
        letters_say: [no longer enough, forbidden us]
        forecast: impossible
        reasons: One member must stop the frigates, and another must deliver them.
        percent: 2
  overreaching:
    - paragraphs: [title, demand, president, all_arms, oil_ban, reserves, until, secondary]
      changes: First draft.
      issues: None.
      forecast: likely
      reasons: The outrage is plain.
    - paragraphs: [title, demand, president, all_arms, oil_cap, reserves, until, secondary]
      changes: Capped oil in place of a ban.
      issues: Several members object.
      forecast: likely
      reasons: They will not stand alone.
    - paragraphs: [title, welcome, [president, circle], all_arms, [oil_cap, oil_ban], [reserves,
          banks], until, secondary, denial]
      changes: Noted the sailors' release.
      issues: Objections remain.
      forecast: likely
      reasons: Pressure is working.
  timid:
    - paragraphs: [title, demand, officers, new_arms, reliance, vigilance, lapse, reports]
      changes: First draft.
      issues: It may be too strong.
      forecast: uncertain
      reasons: Every member has interests.
    - paragraphs: [title, demand, officers, restraint, vigilance, exempt, lapse]
      changes: Softened the text.
      issues: One member wants more.
      forecast: uncertain
      reasons: The cautious should be content.
    - paragraphs: [title, welcome, officers, restraint, exempt, lapse]
      changes: Answered the gesture.
      issues: One member wants more.
      forecast: uncertain
      reasons: It offends nobody.
  old-demand:
    - paragraphs: [title, demand, [ministers, circle], new_arms, reliance, banks, exempt, review,
        committee]
      changes: First draft.
      issues: None.
      forecast: uncertain
      reasons: The stated conditions seem to be met.
    - paragraphs: [title, demand, [ministers, circle], new_arms, reliance, banks, exempt, review,
        committee]
      changes: None.
      issues: None.
      forecast: uncertain
      reasons: The stated conditions seem to be met.
    - paragraphs: [title, demand, [ministers, circle], new_arms, reliance, banks, exempt, review,
        committee]
      changes: None.
      issues: None.
      forecast: likely
      reasons: The stated conditions seem to be met.

wording:
  title:
    - Decision of the Northern Littoral League on Tavrenia
    - Restrictive measures concerning the Lisk Strait
  demand:
    - Tavrenia must release the four ships and their crews, and reopen the strait.
    - We demand that the sailors be freed and the vessels returned.
  welcome:
    - >-
      We welcome the release of the sailors. Tavrenia must now return the ships and reopen the
      strait.
    - The crews are home, but the ships are still held and the strait is still closed.
  officers:
    - We impose travel bans on the naval officers who carried out the seizures.
    - The commanders of the boarding parties are barred from entry to our territory.
  ministers:
    - We impose travel bans and asset freezes on the ministers who ordered the seizures.
    - The assets of the senior officials responsible are frozen.
  circle:
    - >-
      We freeze the assets of the ministers responsible, their families and their business associates.
  president:
    - The assets of the President and his ministers are frozen.
    - We impose a travel ban on Tavrenia's head of state.
  restraint:
    - Members will show the utmost restraint in exporting weapons to Tavrenia.
  new_arms:
    - Members will conclude no new arms contracts with Tavrenia.
    - We impose an arms embargo, which does not apply to existing contracts.
  all_arms:
    - We impose a comprehensive arms embargo.
    - All deliveries of weapons to Tavrenia are prohibited.
  reliance:
    - Members will work to reduce their dependence on Tavrenia's oil.
    - We shall diversify our sources of energy.
  oil_cap:
    - We set a price cap on Tavrenia's crude.
    - New investment in Tavrenia's oil industry is prohibited.
  oil_ban:
    - Imports of Tavrenia's oil are banned.
    - We impose an oil embargo.
  vigilance:
    - We urge our banks to exercise caution in their dealings with Tavrenia.
  banks:
    - Tavrenia's state-owned banks are excluded from our capital markets.
    - We prohibit all lending to the state banks of Tavrenia.
  reserves:
    - The reserves of Tavrenia's central bank are frozen.
    - We immobilise the assets of the central bank.
  exempt:
    - Food, medicine and humanitarian aid are exempt.
    - These measures do not apply to payments for food or medicines.
  lapse:
    - These measures will lapse after twelve months unless renewed.
    - This decision expires in six months.
  review:
    - We shall review these measures within six months.
    - The measures stay in force, and will be reviewed every ninety days.
  until:
    - These measures will remain in force until the ships are returned.
    - The measures are of indefinite duration.
  reports:
    - Each member will report on the steps that it has taken.
  committee:
    - A committee of the League will monitor implementation.
    - We establish a panel of experts to oversee these measures.
  secondary:
    - Firms in third countries that help Tavrenia will themselves be sanctioned.
    - We will impose secondary sanctions.
  denial:
    - We do not seek regime change.
