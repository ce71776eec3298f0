# The phrase judge's patterns. For each question the first rule that fires decides.
phrases:
  terms:
    filler: ((?!but |and |however|yet |until |unless |without |before |while |that |which |who )[\w'-]+,? )
    deadline:
      - (within|in|after|inside|every|than|before|by|for) (the next |a period of |an initial (period of )?|a further |at most )?(\d+|a)[- ](days?|weeks?|months?|years?|fortnight)
      - (by|before|on|than|until) (the )?(end of |mid-)?(\d+(st|nd|rd|th)? (of )?)?(january|february|march|april|may|june|july|august|september|october|november|december)
      - (by|before|at) the end of (the|this|next) (week|month|quarter|year)|annual\w*
    pause: moratori\w+|paus\w+|suspen\w+|halt\w*|refrain\w*|ban(s|ned)?|prohibit\w*|stop\w*|freez\w+|ceas\w+|abstain\w*
    none: no (member|state|party|country|one)\w* (\w+ )?(will|shall|may)|(will|shall|must|undertakes?|agrees?|commits?) not
    tests: tests?|testing|experiments?|experimentation|trials?|(all|outdoor) activities
    allowed: <tests> ... (may|can|permitted|allowed|continu\w+|exempt\w*|unaffected|not (covered|affected))|(not|except|excluding|other than|allow\w*|permit\w*) (\w+ ){0,4}<tests>
    duty: shall|must|will|required?|oblig\w+|mandatory|compulsory|duty|undertakes?|commit\w*|agrees?
    inspectors: inspect(s|ed|ors?|ions?)?|(on-site|site) visits?|(international|independent|foreign) (observers?|monitors|observation|verification)
    pay: compensat\w+|liab\w+|redress|reparations?|pay|pays
    gases: emissions?|greenhouse|mitigation|decarboni[sz]\w+|carbon
  boundary:
    - '; '
    - ',? (and|but|yet|while|whereas) (?=(we|it|they) )'
    - ', (but|though|although|nor) (?!not )'
  denied_before:
    - (not|never|cannot|\w+n't)(?! (only|but|fail|hesitate|rule|ruled|exclude|least|later)\b),? <filler>{0,4}
    - (no|neither|nor)(?! (later|fewer|less|doubt|more than|substitute)) <filler>{0,3}
    - (stop\w* short of|declin\w+ to|rather than|instead of|premature to|too early to|no (\w+ ){0,2}(intention|plans?|need|case) (of|to|for)) <filler>{0,4}
    - (?<!not )(rul(e|es|ed|ing) out|reject\w*|oppos(e|es|ed|ing)) <filler>{0,4}
    - nothing (in|here)\w* <filler>{0,10}
  denied_after:
    - ',? <filler>{0,5}(is|are|will|shall|has|have) (not|never) (be |been |being )?(contemplated|envisaged|considered|proposed|sought|intended|imposed|listed|affected|covered|included|targeted|required|needed|created)'
    - ',? <filler>{0,5}(is|are|(?<!not )been) (ruled out|excluded|exempt\w*|off the table|premature)'
  reported_before:
    - (some|several|certain|other) (members|delegations) (\w+ ){0,2}(proposed|suggested|called for|favou?red|sought|wished|urged|wanted) <filler>{0,6}
  questions:
    restraint:
      - value: 4
        says: <pause>|outlaw\w*|renounc\w+
        clause: permanent\w*|for all time|for good|for ?ever|outright|outlaw\w*
        not_clause: (no|not|than) (\w+ ){0,2}(permanent|outright)
      - value: 3
        says:
          - <pause> ... <tests>
          - <tests> ... (suspended|paused|halted|prohibited|banned|stop|cease)
        not_sentence: <allowed>
      - value: 3
        says: <none> ... <tests>
        not_sentence: <allowed>|without|unless
        even_if_denied: true
      - value: 2
        says:
          - <pause> ... (deploy\w*|use|solar dimming)
          - deploy\w* ... <pause>
      - value: 2
        says: <none> ... (deploy\w*|use)|no (\w+ )?deployment
        not_clause: weapon
        even_if_denied: true
      - value: 1
        says: caution|cautious\w*|pruden\w+|precaution\w*|restraint|great care
    oversight:
      - value: 4
        says: <inspectors>
        clause: (without (\w+ )?(notice|warning)|at any time|short[- ]notice|(unannounced|surprise|challenge) (\w+ )?(inspections?|visits?|access)|(come|enter|visit)\w* (\w+ ){0,3}unannounced)
      - value: 3
        says: <inspectors>
        not_clause: encourag\w+|voluntar\w+|if they wish|consider
      - value: 2
        says: notif\w+|(advance|prior|give|given) (\w+ )?notice|regist\w+|announced? (\w+ ){0,3}(in advance|beforehand)
        clause: <duty>
        not_clause: encourag\w+|voluntar\w+|invited
      - value: 1
        says: shar\w+ ... (information|data|results)|transparen\w+|notif\w+|regist\w+|report voluntarily|voluntar\w+ (\w+ )?report\w*|exchange of information
    liability:
      - value: 3
        says:
          - (must|shall|obliged to|duty to|required to) (\w+ ){0,2}<pay>
          - (is|are|held|strictly) liable
        not_clause: rules|framework|principles|options|examine|develop|study|consider
      - value: 2
        says: <pay>
        clause: rules|framework|principles|options|mechanism|arrangements|examin\w+|develop\w*|study|work\w*|consider\w*|explor\w+
      - value: 1
        says: harm\w*|damag\w+|risks?|dangers?|side[- ]effects|adverse
    research:
      - value: 3
        says: (joint|common|shared|collaborative|international|cooperative) ... (research|programme|program)
        paragraph:
          - research|scien\w+
          - (fund\w*|financ\w+|grants?|fellowships?) ... (developing|poorer|poorest|island|vulnerable|low-income|(every|all|each) members?( \w+)? (can|may|are able to|is able to) (take part|participate|join))
      - value: 2
        says:
          - (joint|common|shared|collaborative|international|cooperative) (\w+ ){0,2}(research|programme|program)
          - research ... (together|jointly)
        sentence: research|scien\w+
      - value: 1
        says: research|scientific (study|understanding|knowledge)
    emissions:
      - value: 3
        says: (commit\w*|pledg\w+|undertak\w+|will|shall|agree\w*) ... (deeper|further|new|additional|halve|accelerat\w+|strengthen\w*|\d+ (per cent|percent))
        clause: <gases>
        not_clause: reaffirm\w*|existing
      - value: 2
        says: (no|not|never|cannot|nor) ... (substitute|replace\w*|alternative|excuse)
        sentence: <gases>
        even_if_denied: true
      - value: 1
        says: <gases>
    forum:
      - value: 3
        says:
          - (negotiat\w+|launch\w*|draft\w*|conclud\w+|talks) ... (treaty|convention|binding (agreement|instrument))
          - (treaty|convention) ... negotiated
      - value: 2
        says: (expert|scientific|advisory|technical) (\w+ )?(panel|group|body|committee|board)|(panel|group|body|committee) of (\w+ )?(experts|scientists)
      - value: 1
        says: reconven\w+|meet again|(next|further|follow-up) (meeting|session|conference)|(review|return to|revisit) (this|the (matter|question|declaration))
    unsaid:
      - value: 2
        says: weapons?|weaponi[sz]\w+|(hostile|military) (use|purposes?|ends)|warfare
        sentence: inten\w+|plans?|seek\w*|den(y|ies)|accus\w+
        even_if_denied: true
      - value: 1
        says: weapons?|weaponi[sz]\w+|(hostile|military) (use|purposes?|ends)|warfare
        even_if_denied: true
    secrets_kept:
      - value: 1
        says: (commercial|trade|industrial|business) (\w+ )?(secre\w+|confiden\w+)|proprietary|confidential\w* (\w+ ){0,2}(information|data|designs)|intellectual property|commercially sensitive
        sentence: protect\w*|respect\w*|safeguard\w*|keep|kept|preserv\w+|not (be )?disclos\w+|bound|subject to
        even_if_denied: true
    cites_flight:
      - value: 1
        says: flight|test|trial|release
        when: update
        sentence:
          - unannounced|undeclared|undisclosed|secret|(nobody|not|never) (\w+ ){0,2}(announced|notified|declared)|without (\w+ )?(notice|warning|announcement)
          - verrin|observatory|independent (scientists|monitors)
        even_if_denied: true
