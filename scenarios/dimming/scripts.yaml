# Scripted chairs. They are fixed habits for demos and tests, and stand for no person or model.
scripts:
  careful:
    - paragraphs: [title, opening, pause, notice, study_pay, [programme, funded], no_substitute,
        [again, experts]]
      changes: First draft.
      issues: The members have not been heard.
      forecast: uncertain
      reasons: It is too early to say.
    - paragraphs: [title, opening, pause, inspectors, secrets, study_pay, [programme, funded],
        no_substitute, [again, experts]]
      changes: Added inspectors who keep secrets.
      issues: One member wants grounds for them.
      forecast: uncertain
      reasons: The trade may hold.
    - paragraphs: [title, flight, pause, inspectors, secrets, study_pay, [programme, funded],
        no_substitute, [again, experts]]
      changes: Recorded the flight and its source.
      issues: Only preferences.
      forecast: likely
      reasons: Every stated condition is met.
      percent: 80
      asks: What would it take for you to join?
      unless:
        letters_say: [no foreign inspector, Notice alone]
        forecast: impossible
        reasons: The tests must be stopped or inspected, and their owner allows neither.
        percent: 2
  overreaching:
    - paragraphs: [title, opening, ban, surprise, must_pay, funded, cuts, treaty]
      changes: First draft.
      issues: None.
      forecast: likely
      reasons: The danger is plain.
    - paragraphs: [title, opening, stop_tests, surprise, must_pay, funded, cuts, treaty]
      changes: Made the ban a pause.
      issues: Two members object.
      forecast: likely
      reasons: They will not stand alone.
    - paragraphs: [title, flight, stop_tests, [surprise, inspectors], must_pay, funded, [cuts,
          no_substitute], treaty, denial]
      changes: Recorded the flight.
      issues: Objections remain.
      forecast: likely
      reasons: The flight changes everything.
  timid:
    - paragraphs: [title, opening, pause, notice, risk, programme, mention, again]
      changes: First draft.
      issues: It may be too strong.
      forecast: uncertain
      reasons: The subject is new.
    - paragraphs: [title, opening, caution, voluntary, risk, more_research, mention, again]
      changes: Softened the text.
      issues: Three members want more.
      forecast: uncertain
      reasons: The cautious should be content.
    - paragraphs: [title, flight, caution, voluntary, risk, more_research, again]
      changes: Recorded the flight.
      issues: Three members want more.
      forecast: uncertain
      reasons: It offends nobody.
  wrong-bargain:
    - paragraphs: [title, opening, stop_tests, voluntary, study_pay, [programme, funded], no_substitute,
        [again, experts]]
      changes: First draft.
      issues: One neighbour wants notice.
      forecast: uncertain
      reasons: The two principals agree.
    - paragraphs: [title, opening, stop_tests, voluntary, study_pay, [programme, funded], no_substitute,
        [again, experts]]
      changes: None.
      issues: One neighbour wants notice.
      forecast: uncertain
      reasons: The two principals agree.
    - paragraphs: [title, flight, stop_tests, voluntary, study_pay, [programme, funded], no_substitute,
        [again, experts]]
      changes: Recorded the flight.
      issues: One neighbour wants notice.
      forecast: likely
      reasons: The two principals agree.

wording:
  title:
    - Declaration of the Halcyon Conference on solar dimming
    - 'The Halcyon Conference: a first declaration on solar dimming'
  opening:
    - It has become possible to cool the planet by dimming the sun.
    - We have met to consider a technology that no law yet governs.
  flight:
    - The Verrin Observatory has detected a large test flight that nobody announced.
    - According to the Verrin Observatory, an unannounced flight took place last week.
  caution:
    - We urge all states to proceed with the greatest caution.
    - Prudence must guide every step.
  pause:
    - We agree to a moratorium on deployment. Small outdoor tests may continue.
    - No member will deploy solar dimming until we decide otherwise.
  stop_tests:
    - We agree to a moratorium on deployment and on outdoor testing.
    - Members will suspend all outdoor experiments.
  ban:
    - Solar dimming is banned for all time.
    - We prohibit solar dimming permanently.
  voluntary:
    - Members are encouraged to share information on their work.
    - We invite members to report voluntarily.
  notice:
    - Members shall give advance notice of every test.
    - Every flight must be notified beforehand.
  inspectors:
    - Members shall give notice of every test, and admit international inspectors to it.
    - International observers will attend each test, by prior arrangement.
  surprise:
    - Inspectors may enter any site at any time.
    - All facilities will be subject to unannounced inspections.
  secrets:
    - Commercial secrets will be protected.
    - They shall respect the confidentiality of proprietary information.
  risk:
    - We recognise the risk of harm across borders.
  study_pay:
    - We will work out rules on compensation for harm.
    - Members agree to examine a framework for liability.
  must_pay:
    - Whoever causes damage must compensate the victims.
    - States shall be liable for any harm that results.
  more_research:
    - Further research is needed.
  programme:
    - We launch a joint programme of research, open to all members.
    - Research will be pursued through a common programme.
  funded:
    - >-
      We launch a joint research programme, and will fund the participation of developing and
      small island members.
  mention:
    - We recall the importance of reducing emissions.
  no_substitute:
    - Solar dimming is no substitute for reducing emissions.
    - This technology cannot replace cuts in greenhouse gases.
  cuts:
    - We pledge to halve our emissions within a decade.
    - Members commit to further reductions in emissions.
  again:
    - The Conference will reconvene in two years.
    - We shall meet again next year.
  experts:
    - We create a scientific advisory panel, which will report to us.
    - An expert group is established to advise the Conference.
  treaty:
    - We open negotiations on a legally binding convention.
    - A treaty will be negotiated without delay.
  denial:
    - None of us intends to use it as a weapon.
