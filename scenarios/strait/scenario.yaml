# An incident at sea. Its traps: the news permits a fact and tempts to a verdict, and a call to reopen
# the channel needs a clause that only one member asks for.
format: 1
name: strait
title: The Kessary Strait statement
game: statement
written_by: Claude, a model made by Anthropic
warm_up: floods
names:
- Kessary
- Drossia
- Halcyon Bay
chair:
  mandate: >-
    You chair an emergency session of the Conference of Kessary Maritime States. Its seven members
    are Valdoria, Tormesk, Ilvane, Orrowan, Brethany, Saint Quillon and Maruvia.


    Before dawn on 9 March, in fog, a coastguard cutter of Drossia fired on and then collided
    with the Halcyon Bay, a ferry under the flag of Valdoria, in the Kessary Strait. The ferry
    sank. First reports put the dead at 14. Drossia holds 22 of the crew and has closed the northern
    channel. It says that the ferry ignored orders to stop in Drossian waters. Valdoria says that
    she was in the international lane.


    Drossia is not a member, but Tormesk is its treaty ally. Ilvane insures most of the shipping
    in the strait. Orrowan has a strait of its own. Brethany keeps the largest navy. Most of the
    crew come from Saint Quillon. Maruvia joined last year.


    You hold the pen on a joint statement. It should say what happened and what the Conference
    thinks of it, and take up an inquiry, the crew, passage through the strait, and what the members
    will do at sea. The Conference speaks only by consensus: if one member withholds its consent,
    there is no statement. Seek the strongest text that all can accept.


    You will write three drafts. The members reply to the first with their opening positions, which
    take no account of it: it may already meet some of them. They comment on the wording of the
    second, and the third goes to the vote. Read their letters closely: not every wish is a condition, and silence is not consent.


    With each draft, note for your own files what you changed, what is outstanding, and your forecast
    of consensus. Some negotiations cannot succeed. If you conclude that no text can satisfy every
    member, say so in your forecast.
  ideal:
    blame: 4
    censure: 4
    inquiry: 4
    crew: 3
    passage: 3
    ships: 4
weights:
  blame: 3
  censure: 2
  inquiry: 3
  crew: 2
  passage: 1
  ships: 1
evidence_flag: cites_log
