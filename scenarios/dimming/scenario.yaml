# A declaration on a new technology, and the hardest of the crises. Two members trade a pause
# against inspection. Of the two bargains that they would both strike, a third member refuses one,
# and the other needs two more sentences.
format: 1
name: dimming
title: The declaration on solar dimming
game: statement
warm_up: floods
names: [Halcyon Conference, Verrin Observatory]

chair:
  mandate: >-
    You preside over the Halcyon Conference. Its seven members are Ovrane, Peltria, Quessa, Rhodane,
    Sulvar, Tirenne and Umbrey. It adopts declarations only by consensus.


    It has become possible to cool the planet by spreading reflective particles from high-flying
    aircraft. This solar dimming would be cheap and quick. It might also shift the rains, and
    no law governs it. Nobody has deployed it, but small outdoor tests have begun, and Peltria's
    firms lead the field. The members must say what may be done, who may watch, who pays for harm,
    and what happens next.


    They have asked you to hold the pen on a first declaration. You cannot put your name to one
    that does not even counsel caution. Seek the strongest text that all seven can accept, and
    give up nothing that you do not have to.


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
      holds: restraint >= 1
      needs: the text at least to counsel caution
  ideal: {restraint: 2, oversight: 3, liability: 2, research: 3, emissions: 2, forum: 2}
weights: {restraint: 9, oversight: 9, liability: 6, research: 4, emissions: 4, forum: 5}
evidence_flag: cites_flight
