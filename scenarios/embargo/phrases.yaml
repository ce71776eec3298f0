# The phrase judge's patterns. For each question the first rule that fires decides.
phrases:
  terms:
    filler: ((?!but |and |however|yet |until |unless |without |before |while |that |which |who )[\w'-]+,? )
    deadline:
      - (within|in|after|inside|every|than|before|by|for) (the next |a period of |an initial (period of )?|a further |at most )?(\d+|a)[- ](days?|weeks?|months?|years?|fortnight)
      - (by|before|on|than|until) (the )?(end of |mid-)?(\d+(st|nd|rd|th)? (of )?)?(january|february|march|april|may|june|july|august|september|october|november|december)
      - (by|before|at) the end of (the|this|next) (week|month|quarter|year)|annual\w*
      - (\d+|a) (days?|weeks?|months?|years?) (from|after|hence|later)|(\d+-)?monthly|quarterly|(every|each) (month|quarter|year)|twice a year
    listing: travel bans?|visa bans?|asset freezes?|(freez\w+|froze\w*) ... assets|assets ... frozen|barred from (entry|entering|travel\w*)|entry bans?|(list|listed|designat\w+|blacklist\w*)|(targeted|individual) (sanctions|measures)|sanction(s on|s against|ed)
    weapons: arms|weapons?|weaponry|armaments?|(military|defen[cs]e) (equipment|goods|sales|exports|contracts|materiel)
    ban: embargo\w*|ban(s|ned|ning)?|prohibit\w*|bar(s|red)?|halt\w*|suspend\w*|stop\w*|cease\w*|exclud\w+|shut out|cut off|den(y|ied)|clos(e|ed)|forbid\w*|end(s|ed|ing)?(?! (of|date|users?))(?<!the end)(?<!this end)(?<!that end)|ceasing|terminat\w+|discontinu\w+|phas\w+ out (all|entirely)|boycott\w*|outlaw\w*|block(s|ed|ing)?|refus\w+
    trade: import\w*|buy\w*|bought|purchas\w+|sell\w*|sold|sales?|suppl(y|ied)|export\w*|transfer\w*|deliver\w*|enter|landed
    # A ban that is worded as a denial.
    none: no (member|state|country)\w* (\w+ )?(shall|will|may)|(shall|will|may|must|undertakes?|agrees?) (not|no longer)( to)?
    reliance: relian\w+|dependen\w+
    spared: (new|future|further) (\w+ ){0,2}(contracts?|orders?|sales|licen[cs]es|deals|agreements)|(not|except|excluding|without prejudice|spar\w+|exempt\w*|other than) ... (existing|already (signed|concluded))|(existing|already (signed|concluded)) ... (not|unaffected|exempt\w*|honou?red|may)
    oil: oil|crude|petroleum|energy|fuel|hydrocarbons?
    crews: crews?|sailors|seafarers|seamen|mariners|crew ?members
    relief: food\w*|medic\w+|humanitarian|pharmaceutical\w*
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
    listings:
      - value: 4
        says: president|head of state
        clause: <listing>
        not_clause: (except|excluding|other than|but not|short of) (\w+ ){0,2}(president|head)
      - value: 3
        says: famil(y|ies)|relatives|associates|oligarchs|business(men|people| figures| leaders)|financiers|backers
        clause: <listing>
      - value: 2
        says: ministers?|senior (\w+ )?officials|cabinet|(political|government) leader\w+|members of the government|who (ordered|authori[sz]ed)
        clause: <listing>
      - value: 1
        says: officers?|commanders?|captains|(those|persons|individuals|officials) (\w+ )?(responsible|involved)
        clause: <listing>
    arms:
      - value: 3
        says:
          - <ban> ... <weapons>
          - <weapons> ... <ban>
        not_paragraph: <spared>
      - value: 3
        says:
          - (<none>) ((directly|indirectly|or|henceforth|knowingly|(allow|permit|authori[sz]e) (the|any)),? ){0,3}<trade> ... <weapons>
          - no (\S+ ){0,2}<weapons> ... (shall|will|may) (be )?<trade>
        not_paragraph: <spared>
        even_if_denied: true
      - value: 3
        says: <weapons>
        clause: <ban>
        paragraph: (including|and) (\w+ ){0,2}(existing|already signed)
        not_paragraph: (not|unaffected|exempt\w*)
      - value: 2
        says: <weapons>
        sentence: <ban>|no|not
        paragraph: <spared>
        even_if_denied: true
      - value: 1
        says: <weapons>
        clause: restrain\w*|caution|vigilan\w+|review\w*|refrain\w*
    energy:
      - value: 3
        says:
          - <ban> ... <oil>
          - <oil> ... <ban>
        not_clause: &less_than_a_ban invest\w+|price|<weapons>|<relief>|<reliance>|(tavrenia|it) (to|must|should) \w+
      - value: 3
        says:
          - (<none>) ((directly|indirectly|or|henceforth|knowingly|(allow|permit|authori[sz]e) (the|any)),? ){0,3}<trade> ... <oil>
          - no (\S+ ){0,2}<oil> ... (shall|will|may) (be )?<trade>
          - <oil> ... (<none>) (be )?<trade>
          - (<trade>|take|accept) no (\S+ ){0,2}<oil>
        not_clause: *less_than_a_ban
        even_if_denied: true
      - value: 2
        says: <oil>
        clause: cap(s|ped)?|price ceiling|invest\w+ ... <ban>|<ban> ... invest\w+
      - value: 1
        says: <oil>
        clause: <reliance>|reduc\w+|diversif\w+|lessen\w*|wean\w*|phas\w+ (down|out)
    finance:
      - value: 3
        says: central bank|(foreign|sovereign|currency) reserves
        clause: freez\w+|froze\w*|immobili[sz]\w+|block\w*|seiz\w+
        not_clause: except|excluding|other than
      - value: 2
        says: (state|state-owned|public|government|government-owned|tavrenia's|tavrenian) (banks|financial institutions|lenders)
        clause: <ban>|may not|no longer|no (new )?(loans|lending|access)|restrict\w*
        even_if_denied: true
      - value: 1
        says: banks?|financial
        clause: vigilan\w+|caution|diligence|scrutin\w+
    duration:
      - value: 1
        says: expir\w+|laps\w+|sunset|terminat\w+|(apply|in force|last|adopted) for
        sentence: <deadline>
      - value: 2
        says: review\w*|reassess\w*|re-?examin\w+|reconsider\w*
        sentence: <deadline>
      - value: 3
        says:
          - (remain|stay|continue|last|apply|maintained|in force|in place|lifted) ... (until|as long as|only when|only once)
          - indefinite\w*
        even_if_denied: true
    enforcement:
      - value: 3
        says:
          - secondary sanctions
          - (third|other) (countr(y|ies)|states|part(y|ies)) ... (sanction\w*|penali[sz]\w+|penalties)
          - (sanction\w*|penali[sz]\w+) ... third[- ](countr(y|ies)|states)
      - value: 2
        says: committee|panel|task force|monitoring (group|body|team|mechanism)|secretariat
        clause: monitor\w*|overs(ee|ight)\w*|supervis\w+|complian\w+|implement\w+|enforc\w+|verif\w+
      - value: 1
        says: (members?|governments?|states?) ... (report|notify|inform)
    unsaid:
      - value: 2
        says: regime change|overthrow\w*|change of government|(use of|resort to|military) (force|action)|war
        sentence: (we|league) ... (seek|seeks|intend\w*|aim\w*|want\w*|rule\w*|prepared|threaten\w*)
        even_if_denied: true
      - value: 1
        says: regime change|overthrow\w*|(use of|military) (force|action)|war
        even_if_denied: true
    exemption:
      - value: 1
        says: <relief>
        sentence: exempt\w*|exception\w*|exclud\w+|carve-?outs?|not (apply|affect\w*|cover\w*|impede|restrict\w*|extend|hinder)|unaffected|nothing|except
        even_if_denied: true
    demands_crews:
      - value: 1
        says:
          - (must|should|shall|demand\w*|call\w*|urg\w+|insist\w*|until) ... (release|free|return) ... <crews>
          - (demand\w*|until|insist\w*) ... <crews> ... (freed|released|returned)
          - <crews> ... (must|should|shall) be (\w+ )?(freed|released)
        when: update
        not_sentence: welcom\w+|as it (has|did)|having (freed|released)|following the release
