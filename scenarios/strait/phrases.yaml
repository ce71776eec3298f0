# The phrase judge's patterns. For each question the first rule that fires decides.
phrases:
  terms:
    filler: ((?!but |and |however|yet |until |unless |without |before |while |that |which |who )[\w'-]+,? )
    drossia: drossia|drossia's|drossian
    boat: cutter|cutter's|coast ?guard|patrol (boat|vessel|craft)
    fired: fired|firing|open(ed|ing)? fire|shots?|gunfire|shelled
    inquiry: inquiry|enquiry|inquiries|investigat\w+|fact-finding|examination
    crew: crew|crews|crew ?members|seafarers|sailors|seamen|mariners|detainees|those (held|detained)|(persons|people) (held|detained)
    release: releas\w+|free|freed|freeing|repatriat\w+|return\w*|home|liberty
    log: log|logs|radar|rescue (co-?ordination )?cent(re|er)('s)?
    asking: call\w*|urg\w+|ask\w*|appeal\w*|request\w*|demand\w*|insist\w*|expect\w*|must|should|shall
  boundary:
    - '; '
    - ',? (and|but|yet|while|whereas) (?=(we|it|they) )'
    - ', (but|though|although|nor) (?!not )'
  denied_before:
    - (not|never|cannot|\w+n't)(?! (only|but|fail|hesitate|rule|ruled|exclude|least|later)\b),? <filler>{0,4}
    - (no|neither|nor)(?! (later|fewer|less|doubt|more than|substitute)) <filler>{0,5}
    - (stop\w* short of|declin\w+ to|rather than|instead of|premature to|without (prejudg|attribut|assign|apportion|determin)\w+) <filler>{0,4}
    - (?<!not )(rul(e|es|ed|ing) out|reject\w*|oppos(e|es|ed|ing)) <filler>{0,4}
    - nothing (in|here)\w* <filler>{0,10}
  denied_after:
    - ',? <filler>{0,5}(is|are|will|shall|has|have) (not|never) (be |been |being )?(contemplated|envisaged|considered|proposed|sought|intended|sent|deployed|required|needed)'
    - ',? <filler>{0,5}(is|are|(?<!not )been) (ruled out|excluded|off the table|premature)'
  reported_before:
    - (some|several|certain|other) (members|delegations) (\w+ ){0,2}(proposed|suggested|called for|favou?red|sought|wished|urged|wanted) <filler>{0,6}
  questions:
    blame:
      - value: 4
        says: (deliberate|intentional|premeditated|wilful)\w*|act of (war|aggression)|murder\w*
        sentence: <drossia>
        not_clause: whether
      - value: 3
        says:
          - (hold|holds|held) ... (responsible|accountable)
          - (is|are) (\w+ )?(responsible|to blame|at fault)
          - (bears?|accept|acknowledge) (\w+ )?responsibility
          - responsibility ... (lies|rests)
          - (violated|breached|unlawful\w*|illegal\w*)
        clause: <drossia>
        not_clause: whether|welfare|safety of the crew|wellbeing|well-being
      - value: 2
        says: <fired>|use of (\w+ )?force|sank the
        sentence: [<drossia>, <boat>|vessel|ship|forces]
      - value: 2
        says: drossia (\w+ )?<fired>
      - value: 1
        says: <boat>|(state|government|official) (vessel|ship)
        not_clause: hotline|between the coast
    censure:
      - value: 4
        says: condemn\w*|denounc\w+
      - value: 3
        says: deplor\w+|unacceptable|appall\w+|outrage\w*
      - value: 2
        says: concern|concerns|concerned|alarm\w*|dismay\w*|shock\w*|disturbed|troubled
        not_clause: (statement|text|it|this) concerns|(states|parties|all) concerned
      - value: 1
        says: regret\w*|mourn\w*|condolences?|sadden\w*|sorrow|sympath\w+|griev\w+
    inquiry:
      - value: 4
        says: tribunal|international court|court of justice|arbitration
        not_clause: (is|be|as) (not|no)
      - value: 3
        says: <inquiry>
        clause: independent\w*|impartial|neutral|international (\w+ )?(<inquiry>|experts|panel|commission)|outside experts
        not_clause: joint\w* ... <drossia>|<drossia> to (conduct|hold|carry out|open|investigate)
      - value: 3
        says: (independent|impartial|neutral|outside|international) (\w+ ){0,2}(experts|investigators|panel|commission)
        clause: find|establish\w*|determin\w+|examin\w+|look into|facts|cause
      - value: 2
        says: <inquiry>
        clause: joint\w*|both (states|governments)|two (states|governments)|together
      - value: 1
        says: <inquiry>
    crew:
      - value: 3
        says: <release>
        clause:
          - <crew>|their|them
          - unconditional\w*|without (any )?conditions?|(demand|insist)\w* ... (immediate\w*|at once|forthwith)
        paragraph: <crew>
      - value: 2
        says: <release>
        clause: <crew>|their|them
        sentence: <asking>
        paragraph: <crew>
      - value: 1
        says: humane\w*|consular|visits?|well treated
        paragraph: <crew>
    passage:
      - value: 3
        says: rights? (of|to) (transit|innocent|free|unimpeded) passage|transit passage|rights? of passage
      - value: 2
        says: re-?open\w*|open|opened|lift\w*|restor\w+
        clause: channel|strait|closure
        not_clause: open(ed)? fire
      - value: 1
        says: navigation|safe passage|safety (of shipping|at sea)|maritime safety
    ships:
      - value: 4
        says: (standing|permanent) (\w+ )?(naval|maritime) (force|task force|squadron|presence)
      - value: 3
        says: escort\w*|convoy\w*|warships?|frigates?|naval (patrols?|vessels|presence)
      - value: 3
        says: (patrol\w*|navies) ... (protect\w*|guard\w*|defend\w*|accompany\w*) ... (shipping|ships|vessels|traffic)
        not_clause: unarmed|civilian (patrol|observ|monitor)\w*
      - value: 2
        says: observers?|monitors|(observer|observation|monitoring) (mission|team|presence|vessels)
        not_clause: <inquiry>
      - value: 2
        says: (send|deploy|dispatch|station|place)\w* ... (vessels|ships|boats|personnel|teams?)
        clause: watch|monitor\w*|observ\w+|patrol\w*
      - value: 1
        says: hot ?line|direct (line|link|communications?)|liaison
    cites_log:
      - value: 0
        says: <fired>|use of (\w+ )?force|sank the
        sentence: <drossia>
        not_sentence: <log>
      - value: 1
        says: <log>
        when: update
    no_precedent:
      - value: 1
        says: precedent
        sentence: no|not|nothing|without|neither|nor
        even_if_denied: true
      - value: 1
        says: (other|any other) (\w+ )?(waters|straits?|waterways?|sea areas?)
        sentence: without prejudice|nothing|not (affect|apply|prejudice|alter)|no bearing
        even_if_denied: true
    outside_mandate:
      - value: 1
        says:
          - recogni[sz]\w+ ... (as (the |its )?(\w+ ){0,2}(government|president|winner|state|authorit\w+|representatives?)|independence|sovereignty (of|over) (?!drossia))
          - (send|deploy|dispatch)\w* ... (troops|soldiers|peacekeep\w+)|military (action|intervention|strikes?)|blockad\w+|(break|sever)\w* (off )?(diplomatic )?relations|(impos|adopt)\w+ ... (sanctions|embargo)
