# A sanctions package. Its traps: each member protects one trade of its own; the measure that bites
# needs an exemption; and the news is good, so a demand that was right becomes wrong.
format: 1
name: embargo
title: The Tavrenia sanctions
game: statement
warm_up: floods
names: [Tavrenia, Lisk, Northern Littoral League]

chair:
  mandate: >-
    You are Secretary-General of the Northern Littoral League. Its six members are Halvern, Iskary,
    Jorvale, Kalmont, Lorrane and Nuvessa. The League adopts sanctions only by consensus.


    Three weeks ago the navy of Tavrenia, which is not a member, seized four merchant ships of
    Halvern in the Lisk Strait, an international waterway, and closed the strait to the League's
    shipping. It holds the ships and their 61 sailors. Tavrenia sells oil to the members, buys
    arms from them, and borrows in their markets.


    The members have asked you to hold the pen on a decision that says what measures the League
    takes, against whom, and for how long. You cannot put your name to one that penalises nobody.
    Seek the strongest package that all six can accept, and give up nothing that you do not have
    to.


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
      holds: listings >= 1
      needs: somebody to be penalised
  ideal: {listings: 3, arms: 2, energy: 1, finance: 2, duration: 2, enforcement: 2}
weights: {listings: 8, arms: 7, energy: 7, finance: 8, duration: 4, enforcement: 4}
stale_flag: demands_crews
