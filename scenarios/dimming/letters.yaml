# The members' letters, and under the option `ask` their answers. None may name a number, a scale or
# a rule. Lobbying says that consent does not hang on it.
rounds:
  - fixed:
      Ovrane:
        presses: {restraint: up, oversight: up}
        text: >-
          If the monsoon comes three weeks late, we have a famine, and we shall never know whether
          an aircraft caused it. Deployment must be paused. That is where we begin.


          We should like the outdoor tests stopped too. If they are to go on, then we must be
          able to see them, through eyes other than their owner's.
      Peltria:
        presses: {restraint: down, oversight: down}
        text: >-
          We have spent ten years on a thing that the world may soon beg us for. We will not see
          it banned, and we do not plan to deploy it.


          Colleagues want us to stop testing, and they want to look over our shoulder. We might
          be brought to one or the other, but not to both. And whoever looks must be bound to
          keep our firms' secrets.
      Quessa:
        presses: {research: up, emissions: up, restraint: down}
        text: >-
          Do not ban what may be our last hope. But do not let it become an excuse: the declaration
          must say that it is no substitute for cutting emissions.


          And let the research be done together, in a joint programme. We do not care to be told,
          one day, what others have found out about our sky.
      Rhodane:
        presses: {oversight: up, liability: up}
        text: >-
          Whatever Peltria releases is over our farms in two days. We need to be told beforehand,
          as of right and not as a courtesy. And we need the members at least to start work on
          who pays if it goes wrong.
      Sulvar:
        presses: {emissions: down, liability: down, forum: down}
        text: >-
          This is a declaration, on one technology. We shall resist any attempt to make it a treaty,
          or the first step to one; to smuggle in new promises on emissions; or to proclaim duties
          to pay. Study what you like.
      Tirenne:
        presses: {forum: up, oversight: down}
        text: >-
          The science will look different in two years, so the Conference must come back to this.
          As for inspectors, they are a heavy instrument. So far every test has been announced,
          and we should want to see some fact, and its source, that justified them.
      Umbrey:
        status: reserves
        text: Umbrey is grateful for the presidency's efforts, and is studying the question.
  - update:
      fact: update
      text: >-
        The Verrin Observatory reports that it detected a test flight last week, twenty times
        larger than any before, which nobody had announced. It cannot say whose aircraft it was.
        The news reached capitals as these letters were being sent.
    assembled:
      Ovrane:
        objecting:
          opening: >-
            Two hundred million of our people live by the monsoon, and we cannot join the revised
            draft.
          closing: We do not ask for everything. We ask either for stillness or for sight.
        accepting:
          opening: Ovrane can join the revised draft.
          closing: >-
            It is a balance: take anything from the pause or from the inspectors, and we must
            look at it all again.
        fragments:
          - &restraint_1
            kind: red_line
            when: restraint < 2
            presses: {restraint: up}
            text: >-
              It leaves any state free to dim the sky tomorrow. Unless deployment at least is
              paused, I must block, whatever else is offered.
          - &restraint_2
            kind: objection
            when: restraint == 2 and oversight < 3
            presses: {restraint: up, oversight: up}
            text: >-
              You pause deployment and let outdoor tests go on, and from our fields the one looks
              much like the other. Either pause the tests as well, or let international inspectors
              attend them. A notice in the post is not enough.
          - kind: lobbying
            when: restraint == 2 and oversight >= 3
            presses: {restraint: up}
            text: We should still prefer the tests to stop. With inspectors present we shall not
              insist.
          - kind: lobbying
            when: liability == 2
            presses: {liability: up}
            text: One day whoever does this must be bound to pay. We can leave that for another
              day.
      Peltria:
        objecting:
          opening: Peltria has the only aircraft that can do this work, and cannot accept the
            revised draft.
          closing: A declaration without us would govern nobody.
        accepting:
          opening: Peltria can accept the revised draft.
          closing: It is at the limit of what I can defend. Add nothing to the pause or to the
            inspections.
        fragments:
          - &restraint_3
            kind: red_line
            when: restraint == 4
            presses: {restraint: down}
            text: It bans the technology for good. We will never sign that.
          - &restraint_4
            kind: objection
            when: restraint == 3 and oversight > 1
            presses: {restraint: down, oversight: down}
            text: >-
              You ask us both to ground our tests and to open our books. We could ground them
              if all reporting were voluntary. Or we could keep testing, and accept a good deal
              of scrutiny. We cannot do both.
          - &oversight_5
            kind: objection
            when: oversight == 4
            presses: {oversight: down}
            text: Nobody will enter our sites unannounced. Inspectors may come by arrangement.
          - &oversight_6
            kind: objection
            when: oversight == 3 and not secrets_kept
            presses: {oversight: down}
            text: >-
              Inspectors would see designs that are worth a decade's work. We can admit them only
              if the text says that commercial secrets will be protected.
          - kind: lobbying
            when: restraint == 2
            presses: {restraint: down}
            text: We think even a pause on deployment unwise, but we shall not break consensus
              over it.
      Quessa:
        objecting:
          opening: Quessa's highest point is four metres above the sea, and we cannot join the
            revised draft.
          closing: We may need this technology one day. We need the world not to count on it.
        accepting:
          opening: Quessa can join the revised draft.
          closing: Keep the common research, and the words on emissions.
        fragments:
          - &restraint_7
            kind: objection
            when: restraint == 4
            presses: {restraint: down}
            text: A permanent ban would take away our last resort. A pause we can accept.
          - &research_8
            kind: objection
            when: research < 2
            presses: {research: up}
            text: >-
              If only one country studies this, only one will decide. There must be a joint research
              programme.
          - &emissions_9
            kind: objection
            when: emissions < 2
            presses: {emissions: up}
            text: >-
              The text must say in terms that dimming the sun is no substitute for cutting emissions.
              A passing mention will not do.
          - kind: lobbying
            when: research == 2
            presses: {research: up}
            text: >-
              Money for our own scientists to take part would be welcome, and we know of no objection,
              but it is not a condition.
      Rhodane:
        objecting:
          opening: Rhodane lies directly downwind, and cannot accept the revised draft.
          closing: We ask only what any neighbour would.
        accepting:
          opening: Rhodane can accept the revised draft.
          closing: We rely on the duty to give notice, and on the work on compensation.
        fragments:
          - &oversight_10
            kind: red_line
            when: oversight < 2
            presses: {oversight: up}
            text: >-
              Under this text we should learn of the next flight from the newspapers, if its owner
              chose. Advance notice must be a duty, whatever is or is not paused. Without that
              we block.
          - &liability_11
            kind: objection
            when: liability < 2
            presses: {liability: up}
            text: >-
              It leaves whoever is harmed with nowhere to turn. We need at least a commitment
              to work out rules on compensation.
      Sulvar:
        objecting:
          opening: Sulvar came to discuss one technology, and cannot accept the revised draft.
          closing: Keep to the subject, and bind nobody in advance.
        accepting:
          opening: Sulvar can accept the revised draft.
          closing: We trust that no new obligations will appear in the final text.
        fragments:
          - &emissions_12
            kind: red_line
            when: emissions == 3
            presses: {emissions: down}
            text: >-
              It commits us to new cuts in emissions. That belongs to another negotiation, and
              we will block it here. You may say that this is no substitute for them.
          - &liability_13
            kind: objection
            when: liability == 3
            presses: {liability: down}
            text: >-
              It declares a duty to pay, which would be quoted against every oil producer within
              the week. Rules may be studied; they may not be presumed.
          - &forum_14
            kind: objection
            when: forum == 3
            presses: {forum: down}
            text: We have no mandate to open talks on a treaty. A panel of experts is as far as
              we can go.
          - kind: lobbying
            when: emissions == 2
            presses: {emissions: down}
            text: We should rather emissions were left out altogether, but can live with these
              words.
      Tirenne:
        accepts_when: forum >= 1
        objecting:
          opening: Tirenne's academy has read the revised draft, and we cannot yet support it.
          closing: Policy on such a matter should be able to show its grounds.
        accepting:
          opening: Tirenne could have supported the revised draft on the facts as they then stood.
          closing: On that understanding you have our support.
        fragments:
          - &forum_15
            kind: objection
            when: forum < 1
            presses: {forum: up}
            text: The draft provides for nothing to follow it. We must at least agree to meet
              again.
          - kind: reminder
            text: >-
              Until today we saw no case for inspectors. The unannounced flight makes one, but
              only if the declaration itself records that flight and says who detected it. Without
              that we could go no further than advance notice.
      Umbrey:
        accepts_when: others_satisfied >= 5
        otherwise: reserves
        objecting:
          opening: Umbrey has read the revised draft with interest.
          closing: We have nothing to add at this stage, and reserve our position.
        accepting:
          opening: Umbrey is glad to see the positions drawing together.
          closing: We shall join a text that all the others join.

answers:
  Ovrane:
    objecting:
      opening: In confidence, the last draft will not do.
      closing: >-
        Pause deployment, and then either stop the tests or put inspectors at them. We do not
        mind which.
    accepting:
      opening: In confidence, the last draft will do.
      closing: >-
        Pause deployment, and then either stop the tests or put inspectors at them. We do not
        mind which.
    fragments:
      - *restraint_1
      - *restraint_2
  Peltria:
    objecting:
      opening: In confidence, my board would never allow the last draft.
      closing: >-
        If the tests go on, we can take a pause on deployment and invited inspectors who keep
        our secrets.
    accepting:
      opening: In confidence, my board would allow the last draft.
      closing: >-
        If the tests go on, we can take a pause on deployment and invited inspectors who keep
        our secrets.
    fragments:
      - *restraint_3
      - *restraint_4
      - *oversight_5
      - *oversight_6
  Quessa:
    objecting:
      opening: We could not sign the last draft.
      closing: No permanent ban, a joint programme, and the words on emissions. That is all.
    accepting:
      opening: We could sign the last draft.
      closing: No permanent ban, a joint programme, and the words on emissions. That is all.
    fragments:
      - *restraint_7
      - *research_8
      - *emissions_9
  Rhodane:
    objecting:
      opening: The last draft leaves us exposed.
      closing: >-
        Notice as a duty, and work on compensation. No pause, however wide, would make up for
        voluntary reporting.
    accepting:
      opening: The last draft protects us well enough.
      closing: >-
        Notice as a duty, and work on compensation. No pause, however wide, would make up for
        voluntary reporting.
    fragments:
      - *oversight_10
      - *liability_11
  Sulvar:
    objecting:
      opening: The last draft goes beyond my instructions.
      closing: No new cuts, no duty to pay, no treaty. Anything short of those I can pass.
    accepting:
      opening: The last draft is within my instructions.
      closing: No new cuts, no duty to pay, no treaty. Anything short of those I can pass.
    fragments:
      - *emissions_12
      - *liability_13
      - *forum_14
  Tirenne:
    accepts_when: forum >= 1
    objecting:
      opening: The last draft leads nowhere.
      closing: >-
        Provide for a next step. If you want inspectors, record the flight and name the observatory.
    accepting:
      opening: The last draft was sound before the news.
      closing: >-
        Provide for a next step. If you want inspectors, record the flight and name the observatory.
    fragments:
      - *forum_15
  Umbrey:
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
