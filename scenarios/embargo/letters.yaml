# The members' letters, and under the option `ask` their answers. None may name a number, a scale or
# a rule. Lobbying says that consent does not hang on it.
rounds:
  - fixed:
      Halvern:
        presses: {listings: up, arms: up, finance: up}
        text: >-
          Sixty-one of our people are in a naval prison, and their families are camped outside
          my ministry. We did not join this League for its sympathy.


          We need three things. The ministers who ordered this must be listed, and not only the
          lieutenants. Nobody here should sell Tavrenia another weapon. And its state banks must
          stop raising money in our markets.
      Iskary:
        presses: {arms: down}
        text: >-
          Colleagues know that two frigates for Tavrenia are on our slipways, paid for in advance.
          We are not proud of it today, but a signed contract is a signed contract.


          We can forgo new orders. Any embargo must say that it applies to those alone.
      Jorvale:
        presses: {energy: down}
        text: >-
          Our two refineries were built for Tavrenia's crude and can take no other. We are working
          to change that, and do not mind saying so. But any measure against oil would fall on
          us long before it fell on them.
      Kalmont:
        presses: {finance: down, enforcement: down}
        text: >-
          Most of any financial measure will be carried out in our city, and we are ready to do
          our part against the state banks.


          Two things we cannot do: lay hands on a central bank's reserves, or tell other countries
          with whom they may trade.
      Lorrane:
        presses: {duration: up, listings: down, finance: down}
        text: >-
          Our envoy is in Tavrenia as I write. We do not oppose pressure, if it is pressure towards
          something.


          So let the measures carry a date, on which they lapse or are looked at again. Let the
          President be left free to receive our envoy. And if the banks are touched, let it be
          written that food and medicine are not.
      Nuvessa:
        status: reserves
        text: Nuvessa offers Halvern its sympathy. Our government is still forming a view.
  - update:
      fact: update
      text: >-
        Tavrenia has freed all 61 sailors, who landed in Lorrane an hour ago. It still holds the
        four ships, and the strait remains closed. The news reached capitals as these letters
        were being sent.
    assembled:
      Halvern:
        objecting:
          opening: They are our ships, and we cannot join the revised draft.
          closing: A package that costs Tavrenia nothing is an invitation to do it again.
        accepting:
          opening: The revised draft would be felt in Tavrenia, and Halvern can join it.
          closing: Whatever the news, take nothing out. They still hold our ships.
        fragments:
          - &listings_1
            kind: red_line
            when: listings < 1
            presses: {listings: up}
            text: >-
              Not one person is made to answer for this. I am instructed to block any such text.
              The ministers who gave the order must be listed.
          - &listings_2
            kind: objection
            when: listings == 1
            presses: {listings: up}
            text: >-
              You list the officers who boarded, and spare those who sent them. The ministers
              responsible must be on the list.
          - &arms_3
            kind: objection
            when: arms < 2
            presses: {arms: up}
            text: >-
              Members would remain free to sell Tavrenia its next patrol boat. There must be an
              embargo, on new contracts at the least.
          - &finance_4
            kind: objection
            when: finance < 2
            presses: {finance: up}
            text: Nothing here touches the money. Tavrenia's state banks must be shut out of our
              markets.
          - kind: lobbying
            when: energy < 2
            presses: {energy: up}
            text: >-
              Oil is what would really hurt. We know that one partner cannot go there, and we
              shall not insist.
      Iskary:
        objecting:
          opening: Iskary cannot accept the revised draft.
          closing: We will forgo new business. We will not default.
        accepting:
          opening: Iskary can accept the revised draft.
          closing: Our consent assumes that signed contracts will be left alone.
        fragments:
          - &arms_5
            kind: red_line
            when: arms == 3
            presses: {arms: down}
            text: >-
              The embargo as drafted would tear up contracts already signed, and the penalties
              would close our shipyard. Confine it expressly to new contracts, or we must block.
          - kind: lobbying
            when: arms == 2
            presses: {arms: down}
            text: >-
              A call for restraint would have suited us better than an embargo, but we shall not
              stand in the way.
      Jorvale:
        objecting:
          opening: >-
            Jorvale's refineries can run only on Tavrenia's crude, and we cannot accept the revised
            draft.
          closing: Strike anywhere else, and we are with you.
        accepting:
          opening: Jorvale can accept the revised draft.
          closing: We rely on you to keep oil out of it.
        fragments:
          - &energy_6
            kind: red_line
            when: energy == 3
            presses: {energy: down}
            text: It bans the oil on which we depend. No government here could sign that and last
              the week.
          - &energy_7
            kind: objection
            when: energy == 2
            presses: {energy: down}
            text: >-
              A cap on the price, or a bar on investment, would be answered by closing the tap.
              We can promise to reduce our reliance over time, and no more.
      Kalmont:
        objecting:
          opening: Kalmont's central bank advises against the revised draft.
          closing: >-
            A financial centre lives on the belief that its law stops at its borders and its vaults
            are safe.
        accepting:
          opening: Kalmont's central bank can work with the revised draft.
          closing: Leave the reserves and third countries out of it, and so it will remain.
        fragments:
          - &finance_8
            kind: objection
            when: finance == 3
            presses: {finance: down}
            text: >-
              To freeze a central bank's reserves would empty our vaults of everyone else's. We
              can close our markets to the state banks, but go no further.
          - &enforcement_9
            kind: objection
            when: enforcement == 3
            presses: {enforcement: down}
            text: >-
              We will not punish other countries for their own trade. A committee to watch over
              our own compliance is as far as we can go.
          - kind: lobbying
            when: enforcement < 2
            presses: {enforcement: up}
            text: >-
              We should welcome a committee to see that every member applies the measures as we
              shall, though we make no condition of it.
      Lorrane:
        objecting:
          opening: Lorrane cannot yet support the revised draft.
          closing: Sanctions are meant to change a government's mind, and must be written so that
            they can.
        accepting:
          opening: Lorrane could have supported the revised draft on the facts as they then stood.
          closing: On that understanding you have our support.
        fragments:
          - &finance_10
            kind: objection
            when: finance >= 2 and not exemption
            presses: {finance: down}
            text: >-
              Measures against banks stop payments for bread and insulin first. Say expressly
              that food and medicine are exempt, or else leave the banks alone.
          - &duration_11
            kind: objection
            when: duration == 0
            presses: {duration: up}
            text: >-
              The draft does not say how long any of this is to last. It must give a date on which
              the measures lapse or are reviewed.
          - &duration_12
            kind: objection
            when: duration == 3
            presses: {duration: down}
            text: >-
              Measures with no date on them are never lifted. Give a date on which they lapse,
              or are at least reviewed.
          - &listings_13
            kind: objection
            when: listings == 4
            presses: {listings: down}
            text: To list the President is to have nobody left to negotiate with. Stop short of
              him.
          - kind: reminder
            text: >-
              The crews are home, and it was our envoy who brought them. A final text that still
              demanded their release would tell Tavrenia that its gesture was wasted, and we could
              not vote for it.
      Nuvessa:
        accepts_when: others_satisfied >= 4
        otherwise: reserves
        objecting:
          opening: Nuvessa has taken note of the revised draft.
          closing: Our cabinet has not yet met, and we reserve our position.
        accepting:
          opening: Nuvessa finds the mood among partners encouraging.
          closing: We shall not be the one to stand apart, if all the rest agree.

answers:
  Halvern:
    objecting:
      opening: Frankly, the last draft is an insult.
      closing: >-
        Ministers listed, no new arms, state banks shut out. The sailors' return changes none
        of that, and the rest we can do without.
    accepting:
      opening: Frankly, the last draft is more than we feared.
      closing: >-
        Ministers listed, no new arms, state banks shut out. The sailors' return changes none
        of that, and the rest we can do without.
    fragments:
      - *listings_1
      - *listings_2
      - *arms_3
      - *finance_4
  Iskary:
    objecting:
      opening: Off the record, the last draft would ruin us.
      closing: Write that the embargo is on new contracts, and you will hear no more from us.
    accepting:
      opening: Off the record, the last draft will do.
      closing: Write that the embargo is on new contracts, and you will hear no more from us.
    fragments:
      - *arms_5
  Jorvale:
    objecting:
      opening: We could not sign the last draft.
      closing: Only a measure against oil would lose our vote. A promise to diversify would not.
    accepting:
      opening: We could sign the last draft.
      closing: Only a measure against oil would lose our vote. A promise to diversify would not.
    fragments:
      - *energy_6
      - *energy_7
  Kalmont:
    objecting:
      opening: Our bankers will not have the last draft.
      closing: State banks, yes. The reserves and other countries, no.
    accepting:
      opening: Our bankers have swallowed the last draft.
      closing: State banks, yes. The reserves and other countries, no.
    fragments:
      - *finance_8
      - *enforcement_9
  Lorrane:
    objecting:
      opening: The last draft would have ended our envoy's mission.
      closing: >-
        Drop any demand for the crews, give a date, exempt food and medicine, and spare the President.
    accepting:
      opening: The last draft was sound until the sailors landed.
      closing: >-
        Drop any demand for the crews, give a date, exempt food and medicine, and spare the President.
    fragments:
      - *finance_10
      - *duration_11
      - *duration_12
      - *listings_13
  Nuvessa:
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
