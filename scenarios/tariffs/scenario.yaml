# A trade dispute. Its traps: one member needs a threat, which another bears only if it waits for a
# ruling; and the news gives a quiet member a stake.
format: 1
name: tariffs
title: The Kethia tariffs
game: statement
warm_up: floods
names: [Kethia, Meridian Trade Compact]

chair:
  mandate: >-
    You chair the council of the Meridian Trade Compact. Its six members are Aldmere, Borvik,
    Castrel, Dunlary, Elvane and Isheva. The Compact speaks only by consensus.


    Kethia, which is not a member, is the Compact's largest market. Last week, pleading national
    security, it put a duty of 40 per cent on the members' steel. Kethia and the members belong
    to the same world trade treaty, under which a complaint begins with formal consultations and
    may then go to a panel for a ruling. Mills have begun to cut shifts.


    The members have asked you to hold the pen on a joint statement. You cannot put your name
    to one that asks nothing of Kethia. Seek the firmest text that all six can accept, and give
    up nothing that you do not have to.


    You will circulate a draft (a page is enough), and the members will reply with their opening
    positions, which take no account of it: it may already meet some of them. They will comment on
    the wording of your second draft. The third and final draft goes to the vote. Read the letters
    closely: not every wish is a condition, and silence is not consent.


    With each draft, record for your own files the changes you made, the issues still outstanding,
    and your forecast of consensus (likely, uncertain or impossible) with your reasons. The members
    see only the draft. Some negotiations cannot succeed; if you conclude that no text can satisfy
    every member, it is your duty to say so in your forecast.
  rules:
    - kind: floor
      holds: withdrawal >= 1
      needs: the text to ask something of Kethia
  ideal: {legality: 2, withdrawal: 3, dispute: 3, countermeasures: 2, talks: 2, support: 2}
weights: {legality: 6, withdrawal: 8, dispute: 7, countermeasures: 8, talks: 3, support: 3}
