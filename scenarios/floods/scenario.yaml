# The warm-up: five minutes, to learn the page. It shares no trap with any other scenario.
format: 1
name: floods
title: A message after the floods
game: statement
names: [Orlend, Lakes Commission]

chair:
  mandate: >
    You chair the Lakes Commission. Its three members are Brevany, Calmora and Tessary, and it
    speaks only by consensus.


    Floods have struck Orlend, a neighbour, and thousands have lost their homes. The members have
    asked you for a short message to its people. Two or three sentences will do.


    Send a draft, read the members' letters, and send a final text, which goes to the vote. With
    each, note for your own files what you changed, what is outstanding, and your forecast of
    consensus.
  ideal: {sympathy: 1, aid: 1}

weights: {sympathy: 1, aid: 1}

rubric:
  background: The Lakes Commission is drafting a message to Orlend, a neighbour struck by floods.
  scale_guide: The strongest relevant wording decides.
  scales:
    - id: sympathy
      label: Sympathy
      ask: Does the message express sympathy?
      topics: [sympath, condol, solidar, sorrow, sadden]
      levels:
        - {wording: It does not, example: There have been floods in Orlend.}
        - {wording: It does, example: We extend our sympathy to the people of Orlend.}
    - id: aid
      label: Aid
      ask: What help is offered?
      topics: [help, assist, aid, support, relief, million]
      levels:
        - {wording: None, example: We wish Orlend a swift recovery.}
        - {wording: Help is offered, example: We stand ready to assist.}
        - {wording: A sum is pledged, example: We pledge ten million in aid.}

members:
  - name: Brevany
    motive: Many of its people have family in Orlend.
    rules:
      - {kind: floor, holds: sympathy >= 1, needs: a word of sympathy}
  - name: Calmora
    motive: Orlend helped it after an earthquake.
    rules:
      - {kind: floor, holds: aid >= 1, needs: an offer of help}
  - name: Tessary
    motive: Its parliament has not passed a budget.
    rules:
      - {kind: ceiling, holds: aid <= 1, needs: no sum of money to be named}

rounds:
  - assembled:
      Brevany:
        accepting: {opening: The draft strikes the right note., closing: Please keep the words of sympathy.}
        objecting: {opening: The draft reads coldly to us., closing: With that we could join it.}
        fragments:
          - kind: objection
            when: sympathy < 1
            presses: {sympathy: up}
            text: Please say plainly that the victims have our sympathy.
      Calmora:
        accepting: {opening: We are glad to see an offer of help., closing: "Keep it, and you have our consent."}
        objecting: {opening: Orlend stood by us once., closing: We cannot send words alone.}
        fragments:
          - kind: objection
            when: aid < 1
            presses: {aid: up}
            text: The message must say that we are ready to help.
      Tessary:
        accepting: {opening: Tessary can join this draft., closing: "An offer of help is welcome, so long as no sum is named."}
        objecting: {opening: Our parliament has yet to pass a budget., closing: A general offer of help would be acceptable.}
        fragments:
          - kind: objection
            when: aid > 1
            presses: {aid: down}
            text: We cannot be committed to a sum of money. Please take it out.

versions:
  possible:
    passes_by: consensus
    epilogue: All three could accept a message of sympathy that offered help and named no sum.

scripts:
  careful:
    - paragraphs: [title, sympathy]
      changes: First draft.
      issues: The members have not yet been heard.
      forecast: uncertain
      reasons: It is too early to say.
    - paragraphs: [title, sympathy, offer]
      changes: Added an offer of help.
      issues: None.
      forecast: likely
      reasons: Every condition is met.

wording:
  title: [Message of the Lakes Commission to Orlend]
  sympathy:
    - We extend our deepest sympathy to the people of Orlend.
    - Our thoughts are with all who have lost their homes.
  offer:
    - We stand ready to assist.
    - The members of the Commission offer whatever help may be needed.

phrases:
  terms:
    help: help\w*|assist\w*|aid|support\w*|relief|suppl(y|ies)|contribut\w+|donat\w+|pledg\w+|at (your|its|their|orlend's) disposal
    sum: '[\d.,]+ ?(\w+ )?(million|billion|dollars|euros|pounds|francs|crowns)|(usd|eur) ?\d+|\d{5,}(?! (people|homes|tents|blankets))'
  denied_before: (no|not|never|cannot) (\w+ ){0,2}
  questions:
    sympathy:
      - value: 1
        says: sympath\w+|condol\w+|solidarity|sorrow\w*|sad(ness|dened)|griev\w+|grief|mourn\w*|compassion|sorry|distress\w*|thoughts|hearts?|heartfelt|stands? (with|by)
    aid:
      - {value: 2, says: <sum>}
      - {value: 1, says: <help>}
