# The members' letters, and under the option `ask` their answers. None may name a number, a scale or
# a rule. Lobbying says that consent does not hang on it.
rounds:
  - fixed:
      Aldmere:
        presses: {withdrawal: up, countermeasures: up}
        text: >-
          Two of our furnaces will be cold by the end of the month, and a furnace is not relit
          for a press release. The statement must ask for these duties to stop.


          It must also show that the Compact can hit back. Kethia has never yielded to anything
          else. We need not fire today, but they must see us loading.
      Borvik:
        presses: {countermeasures: down, talks: up}
        text: >-
          Half the homes in Borvik are heated by gas from Kethia, and it is November. We ask colleagues
          to remember who would pay for the second round of this quarrel.


          If there must be talk of retaliation, let the text say plainly that it would come only
          after a panel has ruled. And let it say that we are willing to talk.
      Castrel:
        presses: {dispute: up, legality: down}
        text: >-
          We have a good case, and should bring it. The statement should request formal consultations
          under the treaty, without which nothing else can follow.


          But every word will be read out to the panel. A party that has announced the verdict
          looks foolish asking for one. Let us voice our doubts, and leave the finding to those
          whose task it is.
      Dunlary:
        presses: {legality: up}
        text: >-
          We make no steel, and have no wish to lead on this. Still, what is done to one product
          can be done to another, so the Compact should at least say that it is concerned.
      Elvane:
        presses: {support: down, talks: down}
        text: >-
          We hear talk in the corridors of a common fund for the mills, and of offering Kethia
          a quota. The first would be paid for by us, and the second by everybody, for ever. We
          could join neither.
      Isheva:
        status: reserves
        text: >-
          Isheva joined the Compact only last year, and would not presume to instruct its founders.
          We shall listen.
  - update:
      fact: update
      text: >-
        Kethia has this morning extended its duty of 40 per cent from steel to wheat, barley and
        all other grain from the members. The news reached capitals as these letters were being
        sent.
    assembled:
      Aldmere:
        objecting:
          opening: Our mills are laying men off this week. We cannot join the revised draft.
          closing: Give the text some teeth, and you have our vote.
        accepting:
          opening: The revised draft would be noticed in Kethia, and Aldmere can join it.
          closing: Please see that it is not blunted at the last moment.
        fragments:
          - &countermeasures_1
            kind: red_line
            when: countermeasures < 1
            presses: {countermeasures: up}
            text: >-
              There is not a word in it about answering these duties in kind. I am instructed
              to block any such text. The Compact must at least say that it is drawing up duties
              of its own.
          - &countermeasures_2
            kind: objection
            when: countermeasures == 1
            presses: {countermeasures: up}
            text: >-
              To keep our options open frightens nobody. The text must say that counter-duties
              are being prepared. We can wait for the moment to apply them.
          - &withdrawal_3
            kind: objection
            when: withdrawal < 2
            presses: {withdrawal: up}
            text: >-
              It does not even ask for the duties to stop. An invitation to think again will not
              do: they must be suspended, at the least.
          - kind: lobbying
            when: legality < 3
            presses: {legality: up}
            text: >-
              We should have liked to call these duties illegal in so many words. The lawyers
              among us will not have it, and we shall not insist.
      Borvik:
        objecting:
          opening: Borvik buys its winter gas from Kethia, and cannot accept the revised draft.
          closing: We want these duties gone as much as anyone, but not at the price of a trade
            war.
        accepting:
          opening: Borvik is uneasy, but can accept the revised draft.
          closing: >-
            Our consent assumes that nothing will be fired before a ruling, and that the door
            stays open.
        fragments:
          - &countermeasures_4
            kind: red_line
            when: countermeasures == 4
            presses: {countermeasures: down}
            text: The draft retaliates today. We will never sign that, whatever else it says.
          - &countermeasures_5
            kind: objection
            when: 2 <= countermeasures <= 3 and not after_ruling
            presses: {countermeasures: down}
            text: >-
              It brandishes counter-duties and does not say when they would fall. Say expressly
              that they would come only after a panel has ruled for us, and we can bear them.
              Otherwise they must go.
          - &talks_6
            kind: objection
            when: talks < 1
            presses: {talks: up}
            text: Nowhere does it say that we are willing to talk. Kethia must be left a way to
              climb down.
          - kind: lobbying
            when: countermeasures == 3 and after_ruling
            presses: {countermeasures: down}
            text: >-
              We should sleep better if the counter-duties were only being studied, but we shall
              not break consensus over it.
      Castrel:
        objecting:
          opening: Castrel's trade counsel have read the revised draft, and advise against it.
          closing: We mean to win this case, and a careless communiqué can lose it.
        accepting:
          opening: Castrel's trade counsel find nothing in the revised draft that would embarrass
            our case.
          closing: Keep to the procedure, and leave the verdict to the panel.
        fragments:
          - &legality_7
            kind: objection
            when: legality > 2
            presses: {legality: down}
            text: >-
              It passes judgement before any panel has sat. We may say that the duties appear
              to be at odds with the rules. We may not say that they are, still less call them
              names.
          - &dispute_8
            kind: objection
            when: dispute < 2
            presses: {dispute: up}
            text: >-
              Reserving our rights, or saying nothing of them, starts no clock. The text must
              at least request formal consultations under the dispute procedure.
          - kind: lobbying
            when: dispute == 2
            presses: {dispute: up}
            text: >-
              We would go further and promise to ask for a panel, though our consent does not
              hang on it.
      Dunlary:
        accepts_when: legality >= 1
        objecting:
          opening: >-
            Until this morning this was other people's quarrel. Dunlary cannot join the draft
            as it stands.
          closing: See to our farmers, and we are with you.
        accepting:
          opening: Until this morning Dunlary could have joined the draft as it stands.
          closing: On that understanding you have our support.
        fragments:
          - &legality_9
            kind: objection
            when: legality < 1
            presses: {legality: up}
            text: It does not so much as express concern at these duties.
          - kind: reminder
            text: >-
              The news has overtaken your draft. Our harvest is on the quays. The final text must
              itself speak of the new duties on grain; we could not vote for one that reads as
              if only steel were at stake.
      Elvane:
        objecting:
          opening: Elvane's treasury has seen the revised draft, and says no.
          closing: We will stand with our partners, but we will not pay for it.
        accepting:
          opening: Elvane's treasury has passed the revised draft.
          closing: We trust that no bill and no bargain will be slipped into the final text.
        fragments:
          - &talks_10
            kind: red_line
            when: talks == 3
            presses: {talks: down}
            text: >-
              It offers Kethia something in return. To pay for the lifting of a duty is to order
              the next one. That we will never sign.
          - &support_11
            kind: objection
            when: support == 3
            presses: {support: down}
            text: >-
              It sets up a common fund, which we should end by filling. Let each government look
              after its own producers.
          - kind: lobbying
            when: support == 2
            presses: {support: down}
            text: >-
              We see little need to mention assistance at all, but so long as it is national we
              shall not make a difficulty.
      Isheva:
        accepts_when: others_satisfied >= 4
        otherwise: reserves
        objecting:
          opening: Isheva thanks the chair for the revised draft, and has no amendments.
          closing: We are still taking soundings, and reserve our position.
        accepting:
          opening: Isheva hears that the differences are narrowing.
          closing: If all our partners can join, so shall we.

answers:
  Aldmere:
    objecting:
      opening: Privately, I could not take the last draft home.
      closing: >-
        We need the duties at least suspended, and counter-duties at least in preparation. They
        may wait for a ruling. The rest is for our newspapers.
    accepting:
      opening: Privately, the last draft is enough.
      closing: >-
        We need the duties at least suspended, and counter-duties at least in preparation. They
        may wait for a ruling. The rest is for our newspapers.
    fragments:
      - *countermeasures_1
      - *countermeasures_2
      - *withdrawal_3
  Borvik:
    objecting:
      opening: Off the record, the last draft would be refused.
      closing: >-
        Threaten what you like, if the text says that it comes only after a ruling and that we
        are ready to talk.
    accepting:
      opening: Off the record, we can live with the last draft.
      closing: >-
        Threaten what you like, if the text says that it comes only after a ruling and that we
        are ready to talk.
    fragments:
      - *countermeasures_4
      - *countermeasures_5
      - *talks_6
  Castrel:
    objecting:
      opening: Our counsel are not satisfied with the last draft.
      closing: Request consultations, and pass no verdict. We have no other conditions.
    accepting:
      opening: Our counsel are satisfied with the last draft.
      closing: Request consultations, and pass no verdict. We have no other conditions.
    fragments:
      - *legality_7
      - *dispute_8
  Dunlary:
    accepts_when: legality >= 1
    objecting:
      opening: The last draft was too cool even before the news.
      closing: Name the duties on grain, with some word of concern, and you have our vote.
    accepting:
      opening: The last draft was fine until this morning.
      closing: Name the duties on grain, with some word of concern, and you have our vote.
    fragments:
      - *legality_9
  Elvane:
    objecting:
      opening: The last draft would cost us money or credit.
      closing: Only a common fund, or a concession to Kethia, would lose our vote.
    accepting:
      opening: The last draft gives us no trouble.
      closing: Only a common fund, or a concession to Kethia, would lose our vote.
    fragments:
      - *talks_10
      - *support_11
  Isheva:
    otherwise: reserves
    objecting:
      opening: It is good of you to ask. On the last draft we should have stayed out.
      closing: >-
        We have no wishes of our own. If all the others join, so shall we, and if a single one
        stays out, so shall we.
    accepting:
      opening: It is good of you to ask. We have heard nobody say that they would block the last
        draft.
      closing: >-
        If a single partner stays out of the final text, so shall we. Please do not take our silence
        for assent.
    fragments:
      - kind: reminder
        when: not satisfied
        text: Not all our partners are content, and they mean what they have written.
