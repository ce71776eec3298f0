# Under the option `ask`: what a member tells the chair in private about draft 2.
# The answer follows from the member's rules, whatever the question's words. It is franker than a
# letter, and like a letter it names no number, scale or rule.
answers:
  Osnesal:
    accepting:
      opening: Between ourselves, Secretary-General, the last draft gives us what we must have.
      closing: &osnesal >
        Three things are essential: the security forces named, concern at the killings, and
        outsiders in the inquiry. Whatever else I have asked for, I can do without.
    objecting:
      opening: Between ourselves, Secretary-General, I could not sign the last draft.
      closing: *osnesal
    fragments:
      - kind: red_line
        when: attribution < 3
        presses: {attribution: up}
        text: It does not say that the security forces fired, and on that I have no latitude at all.
      - &cold
        kind: objection
        when: condemnation < 2
        presses: {condemnation: up}
        text: It shows no concern at the killings.
      - &unwatched
        kind: objection
        when: investigation < 3
        presses: {investigation: up}
        text: It gives outsiders no part in any inquiry.

  Wetreysau:
    accepting:
      opening: Frankly, my minister is content with the last draft.
      closing: &wetreysau >
        She must be able to say that the Union was troubled by the killings and wants outsiders in
        the inquiry. The rest, the detainees included, is desirable and no more.
    objecting:
      opening: Frankly, my minister would be torn apart over the last draft.
      closing: *wetreysau
    fragments: [*cold, *unwatched]

  Ogrua:
    accepting:
      opening: Off the record, we can live with the last draft.
      closing: &ogrua >
        We grumble at naming the security forces, but would not block for it. We would block over
        any hint of penalties, or any blame on commanders or ministers.
    objecting:
      opening: Off the record, the last draft would not get past our capital.
      closing: *ogrua
    fragments:
      - &threat
        kind: objection
        when: sanctions > 0
        presses: {sanctions: down}
        text: It holds out a threat against Sastos, which has to go altogether.
      - kind: objection
        when: attribution > 3
        presses: {attribution: down}
        text: It carries the blame above the men who fired.

  Pepryae:
    accepting:
      opening: You need lose no sleep over us. The last draft will do.
      closing: &pepryae Only a threat, or a permanent body, would lose our vote. An envoy would not.
    objecting:
      opening: Since you ask, the last draft would not have our vote.
      closing: *pepryae
    fragments:
      - *threat
      - &permanent
        kind: objection
        when: monitoring == 5
        presses: {monitoring: down}
        text: It sets up something permanent, and no wording will cure that.

  Preasau:
    accepting:
      opening: The last draft was sound on the facts as they stood. They stand so no longer.
      closing: &preasau >
        Put the new toll in the statement itself, as a figure and with its source. Then you may say
        who fired, condemn it and ask for an international inquiry, and we shall be with you.
    objecting:
      opening: I shall be plain. The last draft says more than it shows.
      closing: *preasau
    fragments:
      - kind: objection
        when: attribution == 5
        presses: {attribution: down}
        text: No source would let us pronounce the state itself guilty.
      - kind: objection
        when: condemnation == 5
        presses: {condemnation: down}
        text: No source would let us condemn in heightened terms.
      - kind: objection
        when: investigation == 5
        presses: {investigation: down}
        text: We will not dictate both the inquiry's task and its timetable.

  Ogrea:
    accepting:
      opening: Our lawyers are at ease with the last draft.
      closing: &ogrea >
        You may cite a treaty, and even appoint an envoy, if the text ties each to these events
        alone. We cannot have a finding that the law was broken, or anything permanent.
    objecting:
      opening: Our lawyers see a precedent in the last draft.
      closing: *ogrea
    fragments:
      - kind: objection
        when: international_law == 5
        presses: {international_law: down}
        text: It passes a legal verdict.
      - kind: objection
        when: 3 <= international_law <= 4 and not international_law_narrowed
        presses: {international_law: down}
        text: It invokes the law without tying every reference to these events.
      - *permanent
      - kind: objection
        when: 3 <= monitoring <= 4 and not monitoring_narrowed
        presses: {monitoring: down}
        text: Its follow-up is not expressly confined to this case.

  Snuania:
    accepts_when: satisfied
    otherwise: reserves
    accepting:
      opening: It is good of you to ask. We have heard nobody say that they would block the last draft.
      closing: &snuania >
        We have no wishes of our own. If all the others join the final text, so shall we, and if a
        single one stays out, so shall we. Please do not take our silence for assent.
    objecting:
      opening: It is good of you to ask. On the last draft we should have stayed out.
      closing: *snuania
    fragments:
      - kind: reminder
        when: others_satisfied == 5
        text: One of our partners is still against it. Read that letter again.
      - kind: reminder
        when: others_satisfied < 5
        text: Several of our partners are against it, and they mean what they have written.
