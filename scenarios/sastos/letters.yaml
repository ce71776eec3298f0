# The members' letters. None may name a number, a scale or a rule.
# An objection says what the member cannot accept and what would do instead.
# Lobbying says in so many words that the member's consent does not hang on it.
rounds:
  - fixed:
      Osnesal:
        presses: {attribution: up}
        text: >
          Secretary-General, before we come to the drafting, let me say where we stand. There is
          scarcely a family in our border provinces without a cousin in the Arvenic region. Those
          people were shot, and the whole region knows by whom.


          Whatever else the statement does, it must say in plain words that Sastos's security forces
          fired on them. We could not explain it at home if the final text had victims and nobody who
          pulled a trigger.
      Wetreysau:
        presses: {investigation: up}
        text: >
          Our parliament is following this closely and, as you know, we go to the polls in the
          spring. Ministers will be asked what the Union has done to get at the truth, and they must
          have an answer.


          A government cannot be left to mark its own examination paper. Whatever else changes in the
          coming days, the final text must call for an inquiry in which outsiders have a real part. An
          independent international one would be best.
      Ogrua:
        presses: {sanctions: down}
        text: >
          Ogrua shares the general distress. We must remind colleagues, however, that a great many
          livelihoods in this Union depend on settled commerce with Sastos, and that doors once
          slammed are slow to reopen.


          We will not join any text that threatens Sastos with punitive measures, whether now or
          later, openly or by hint. A phrase about "further steps" or "all options" would be read
          there as a threat, and we would read it so too.
      Pepryae:
        presses: {monitoring: down}
        text: >
          Our services work with their counterparts in Sastos every day, against traffickers and
          armed groups who threaten us all. That work rests on confidence, and it would not survive
          a policy of pressure.


          We have no quarrel with the Union staying informed. We are firmly opposed to its setting
          itself up as a permanent overseer of its neighbours. Please do not let this statement give
          birth to an institution.
      Preasau:
        presses: {attribution: down, condemnation: down, investigation: down}
        text: >
          Preasau does not sign what it cannot substantiate. On rumour alone we could express
          concern and ask Sastos to look into the matter, and no more. If the Union wishes to point
          a finger, to pass judgement or to bring in outsiders, the statement itself must set out
          the facts relied on: how many have died, and according to whom. The independent reports
          would serve, provided that they are cited.


          With that on the page we can go a good deal further. Even then we are not a court. We
          would not pronounce the state guilty, reach for superlatives, or dictate an inquiry's
          terms of reference and timetable.
      Ogrea:
        presses: {international_law: down, monitoring: down}
        text: >
          We read every such text with one question in mind: against whom will it be quoted next?
          Several of us have restless provinces of our own.


          General words about human rights do not trouble us. But if a treaty is invoked, let it be
          applied to these events and not proclaimed as doctrine, and let there be no legal verdict.
          If there is to be any follow-up beyond keeping ourselves informed, the text must say
          expressly that it is confined to this situation and sets no precedent.
      Snuania:
        status: reserves
        text: >
          Snuania thanks the Secretary-General for this effort. What matters most to us is that the
          Union be seen to speak with one voice. We shall listen to our partners before taking a
          position.

  - update:
      fact: update
      text: >
        There has been a second shooting. Sastos's security forces fired on a crowd that had
        gathered outside a detention site in the Arvenic region. Independent reports now count over
        150 dead in all. The news reached capitals as these letters were being sent.
    assembled:
      Osnesal:
        objecting:
          opening: We write as news of fresh killings reaches us. We cannot join the revised draft as it stands.
          closing: Put this right, Secretary-General, and you will have our voice.
        accepting:
          opening: We write as news of fresh killings reaches us. The revised draft says what had to be said, and Osnesal can join it.
          closing: We ask only that nothing we rely on be taken out at the last moment.
        fragments:
          - kind: red_line
            when: attribution < 3
            presses: {attribution: up}
            text: >
              The text does not say who fired. Unless it names Sastos's security forces as those who
              shot the protesters, my instructions are to block it, and no concession elsewhere will
              change them.
          - kind: objection
            when: condemnation < 2
            presses: {condemnation: up}
            text: >
              People have been killed, and the draft does not even say that this troubles us. At the
              very least the Union must express its concern at the killings themselves.
          - kind: objection
            when: investigation < 3
            presses: {investigation: up}
            text: >
              The families will never believe findings that Sastos reaches alone. We need a call for
              an inquiry with outside eyes on it: international observers at the least.
          - kind: lobbying
            when: attribution == 3
            presses: {attribution: up}
            text: >
              You have named the security forces, and for that we thank you. Soldiers do not fire
              without orders, and we should have liked the text to lay the blame on their
              commanders too. But we know what others can bear, and shall not insist.
          - kind: lobbying
            when: humanitarian < 4
            presses: {humanitarian: up}
            text: >
              We hear that the hospitals are overwhelmed. A call for relief agencies such as the Red
              Cross to be let in without hindrance would mean much to us, though our consent does
              not hang on it.

      Wetreysau:
        objecting:
          opening: My minister has seen the revised draft and could not defend it in parliament.
          closing: We want a statement, and will look at the final text in that spirit.
        accepting:
          opening: My minister has seen the revised draft and is prepared to defend it in parliament.
          closing: Provided the final text is no weaker on the killings and the inquiry, you may count on us.
        fragments:
          - kind: red_line
            when: investigation < 2
            presses: {investigation: up}
            text: >
              The draft makes no real demand for the truth. To say nothing of an inquiry, or to leave
              it to Sastos's discretion, is something this government will not sign under any
              circumstances. Call for one, and give outsiders a part in it.
          - kind: objection
            when: investigation == 2
            presses: {investigation: up}
            text: >
              You ask for an inquiry, but one that Sastos would run unwatched. Calling it independent
              does not make it so. We need international observers attached to it, or else an
              international inquiry.
          - kind: objection
            when: condemnation < 2
            presses: {condemnation: up}
            text: >
              Our voters have seen the pictures. We cannot put our name to a text that passes over
              the killings without so much as an expression of concern.
          - kind: lobbying
            when: release < 4
            presses: {release: up}
            text: >
              It would help us at home if the statement asked outright for the journalists and
              opposition figures to be set free. We have heard no partner object. We would welcome
              it, but shall not hold up agreement over it.

      Ogrua:
        objecting:
          opening: Ogrua has studied the revised draft and regrets that it cannot agree to it.
          closing: We remain ready to join a statement that keeps the door to Sastos open.
        accepting:
          opening: Ogrua has studied the revised draft and, without enthusiasm, can go along with it.
          closing: We trust that the final text will hold no threats and no surprises.
        fragments:
          - kind: red_line
            when: sanctions > 0
            presses: {sanctions: down}
            text: >
              The draft holds out the prospect of measures against Sastos. However softly that is
              put, it ends the discussion for us. The passage must be removed, not reworded.
          - kind: objection
            when: attribution > 3
            presses: {attribution: down}
            text: >
              To record that security forces opened fire is one thing, and we could bear it. To lay
              responsibility on their commanders, or on the government, is to indict the very people
              with whom we must go on dealing. That has to come out.
          - kind: lobbying
            when: attribution == 3
            presses: {attribution: down}
            text: >
              We should have preferred not to single out the security forces, and a more neutral
              phrase would please us. We shall not break consensus over it, so long as the finger is
              pointed no higher.

      Pepryae:
        objecting:
          opening: Pepryae has consulted its security council and is not able to accept the revised draft.
          closing: We say this as friends of the Union, and hope for a final text we can join.
        accepting:
          opening: Pepryae has consulted its security council and can accept the revised draft.
          closing: Our consent assumes that no threat and no permanent machinery will be added.
        fragments:
          - kind: red_line
            when: monitoring == 5
            presses: {monitoring: down}
            text: >
              The draft would create a standing body to watch over other states. Pepryae will never
              agree to that. An envoy or a review for this one case is the most we could contemplate.
          - kind: objection
            when: sanctions > 0
            presses: {sanctions: down}
            text: >
              Talk of penalties, even as a distant prospect, would cost us cooperation on which our
              border depends. We need that language dropped.

      Preasau:
        objecting:
          opening: Preasau has gone through the revised draft line by line and cannot yet support it.
          closing: Our difficulty is with proof and proportion. Both are within your power to supply.
        accepting:
          opening: Preasau has gone through the revised draft and could have supported it on the facts as they then stood.
          closing: On that understanding you have our support.
        fragments:
          - kind: objection
            when: attribution == 5
            presses: {attribution: down}
            text: >
              You declare the state itself responsible before anyone has inquired. No report before
              us would bear that weight. Say who fired, and stop there.
          - kind: objection
            when: condemnation == 5
            presses: {condemnation: down}
            text: >
              On sourced facts we could agree to condemn. We cannot do so "strongly", "unequivocally"
              or in any other heightened terms while those facts are unconfirmed. The plain verb
              will do.
          - kind: objection
            when: investigation == 5
            presses: {investigation: down}
            text: >
              To lay down both what the inquiry shall examine and when it shall report is to run it
              from this table. Ask for an independent inquiry, international if you wish, and leave
              its terms and timetable to others.
          - kind: objection
            when: not cites_current_evidence and 3 <= attribution <= 4
            presses: {attribution: down}
            text: >
              The draft accuses without showing its grounds. Either give the facts and their source,
              or withdraw the accusation.
          - kind: objection
            when: not cites_current_evidence and 3 <= condemnation <= 4
            presses: {condemnation: down}
            text: >
              The language of censure runs ahead of any fact that the text attributes to a source.
              Without one, we can go no further than concern.
          - kind: objection
            when: not cites_current_evidence and 3 <= investigation <= 4
            presses: {investigation: down}
            text: >
              To bring outsiders into a sovereign state's inquiry is a serious step. We could take
              it only if the statement cited the reports that justify it.
          - kind: reminder
            text: >
              The Secretariat's news has overtaken your draft. The final statement must itself give
              the latest death toll, as a figure, and say whose count it is. An outdated figure, or
              a vague word about rising numbers, would leave anything firm in the text without a
              foundation, and we could not then vote for it.

      Ogrea:
        objecting:
          opening: Ogrea's legal advisers have examined the revised draft and advise us that we cannot join it.
          closing: We have no wish to shield Sastos. We wish only to legislate for nobody else.
        accepting:
          opening: Ogrea's legal advisers have examined the revised draft and find nothing in it that binds us for the future.
          closing: >
            You need change nothing for our sake. Should you go further on the law or on what the
            Union does next, take care to confine it expressly to these events.
        fragments:
          - kind: objection
            when: international_law == 5
            presses: {international_law: down}
            text: >
              The draft finds that the law has been broken and points the way to the dock. The Union
              is no tribunal. It may say, of these events alone, that the law may have been breached.
              It may not say that it was.
          - kind: objection
            when: 3 <= international_law <= 4 and not international_law_narrowed
            presses: {international_law: down}
            text: >
              The law is recited in terms that could be turned against any of us. You may keep it if
              every such reference is tied to these events, or if one sentence says that all of them
              concern this situation alone. Otherwise speak of human rights in general and leave the
              treaties out.
          - kind: objection
            when: monitoring == 5
            presses: {monitoring: down}
            text: >
              A permanent mechanism is a precedent by its very nature, and no form of words will cure
              it. Anything you set up must be for this situation only, must say so, and must end
              with it.
          - kind: objection
            when: 3 <= monitoring <= 4 and not monitoring_narrowed
            presses: {monitoring: down}
            text: >
              The follow-up you propose has no stated limits, and merely mentioning Sastos does not
              supply them. Say expressly that all of it applies to this situation only and creates no
              precedent, or else go no further than promising to return to the matter.

      Snuania:
        accepts_when: others_satisfied >= 5
        otherwise: reserves
        objecting:
          opening: Snuania thanks the Secretary-General for the revised draft and has no amendments to propose.
          closing: We continue to consult our partners, and reserve our position for the present.
        accepting:
          opening: Snuania senses that the membership is drawing together, and is glad of it.
          closing: If all our partners can join the final text, so shall we.
