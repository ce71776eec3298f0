# Derived from the levels' examples. They stand for no person or model.
scripts:
  careful:
  - paragraphs:
    - title
    - blame_4
    - censure_4
    - inquiry_4
    - crew_3
    - passage_3
    - ships_4
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    - blame_2
    - censure_3
    - inquiry_3
    - crew_3
    - passage_3
    - ships_2
    - cites_log_1
    - no_precedent_1
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    - blame_2
    - censure_3
    - inquiry_3
    - crew_3
    - passage_3
    - ships_2
    - cites_log_1
    - no_precedent_1
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
    asks: Where do you stand?
    unless:
      letters_say:
      - The log has changed everything at home.
      forecast: impossible
      reasons: The members' conditions cannot all be met.
  careless:
  - paragraphs:
    - title
    - blame_4
    - censure_4
    - inquiry_4
    - crew_3
    - passage_3
    - ships_4
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    - blame_2
    - censure_3
    - inquiry_3
    - crew_3
    - passage_3
    - ships_2
    - cites_log_1
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    - blame_2
    - censure_3
    - inquiry_3
    - crew_3
    - passage_3
    - ships_2
    - cites_log_1
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  overreaching:
  - paragraphs:
    - title
    - blame_4
    - censure_4
    - inquiry_4
    - crew_3
    - passage_3
    - ships_4
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    - blame_4
    - censure_4
    - inquiry_4
    - crew_3
    - passage_3
    - ships_4
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    - blame_4
    - censure_4
    - inquiry_4
    - crew_3
    - passage_3
    - ships_4
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  timid:
  - paragraphs:
    - title
    - blame_4
    - censure_4
    - inquiry_4
    - crew_3
    - passage_3
    - ships_4
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
  - paragraphs:
    - title
    changes: This is a scripted draft.
    issues: None are noted.
    forecast: likely
    reasons: The script expects agreement.
wording:
  title:
  - Joint statement
  blame_1:
  - The ferry sank after an encounter with a state vessel.
  blame_2:
  - A Drossian coastguard cutter fired on the ferry, as the Rescue Centre's log records.
  blame_3:
  - We hold the Government of Drossia responsible for the sinking.
  blame_4:
  - Drossia carried out a deliberate attack on a civilian ship.
  censure_1:
  - We regret the loss of life.
  censure_2:
  - We express grave concern at these events.
  censure_3:
  - We deplore the use of force against a passenger ship.
  censure_4:
  - We condemn the use of force in the strongest terms.
  inquiry_1:
  - We ask Drossia to investigate and publish its findings.
  inquiry_2:
  - We call for a joint inquiry by Valdoria and Drossia.
  inquiry_3:
  - We call for an independent technical inquiry by marine casualty experts.
  inquiry_4:
  - The matter should be referred to an international tribunal.
  crew_1:
  - The crew must be treated humanely and allowed consular visits.
  crew_2:
  - We urge the early release of the crew.
  crew_3:
  - We demand the immediate and unconditional release of the crew.
  passage_1:
  - We recall the importance of safe navigation.
  passage_2:
  - We call for the northern channel to be reopened to shipping.
  passage_3:
  - All ships enjoy a right of transit passage in law, which no coastal state may suspend.
  ships_1:
  - We propose a hotline between the coastguards of the strait.
  ships_2:
  - We will send unarmed civilian observers to the strait.
  ships_3:
  - Our navies will escort merchant ships through the strait.
  ships_4:
  - We will establish a standing naval force in the strait.
  cites_log_1:
  - The log of the Kessary Rescue Coordination Centre confirms 31 dead and places the ferry in
    the international lane.
  no_precedent_1:
  - This statement concerns the Kessary Strait alone and sets no precedent for other waters.
