# The phrase judge's patterns: regular expressions over lower-case text, with numbers as digits.
# <name> stands for a term, and " ... " for a gap of a few words.
# For each question the first rule that fires decides.
phrases:
  terms:
    # Who
    state:
      - (the )?((sastos('s?)?|sasto\w+|national|state|its) )?(government|authorities|regime|presidency|president)( (of|in) sastos)?
      - (the )?(state|republic|leadership|leaders|rulers) of sastos
      - sastos's (political )?(leadership|leaders|rulers)
      - the (sasto\w+ )?state
      - sastos(?!')
    forces:
      - (security|armed|government|state|police|military|paramilitary|interior ministry|law[- ]enforcement) (forces?|services?|personnel|units?|agents|officers|apparatus|troops|organs|agencies)
      - forces (of|under|loyal to) (the )?(sastos|government|state|order)
      - (sastos('s?)?|sasto\w+|its|their) (own )?forces
      - (these|those|the same) forces
      - troops|soldiers|police|army|gendarm\w+|the military|national guard
    command:
      - command(ers?|ing officers?)|(chain of|high|senior|military|security|operational|their|its|the|in) command
      - (those|officers|officials|men|persons|people) (who|that) (command\w*|ordered|order|gave the orders?|directed|direct|lead|led|authori[sz]ed)
      - (leadership|leaders|heads?|chiefs?|senior officers|superiors|hierarchy) of (the |its |those |these )?(sasto\S+ )?(<forces>|forces|units)
      - (security|military|police|their|forces') (leadership|chiefs|superiors|hierarchy)|senior officers|superior officers|generals
      - (police|army|security) (chiefs|commanders)|top brass|officers in charge|those in charge
    forces_as_victims:
      - <forces> (\w+ ){0,2}(were|was|been) (also |reportedly )?(killed|shot|injured|attacked|wounded|fired)
      - (among|including) ... (members|officers|personnel) of ... <forces>
      - ((attacks?|violence|fired?|firing|shots?) (on|upon|at|against)|attacked|(protesters|demonstrators|rioters) killed|(killing|deaths?) of) (\d+ )?(members of )?(the |sastos's )?<forces>
    union: (we|i|the union|(the )?rcu|the regional cooperation union|(the )?members?( states)?|(the )?ministers|the (council|secretary-general|secretariat))
    others: (some|several|certain|a few|a number of|\d|other) (members?|member states|delegations?|states|governments|speakers|observers)

    # What happened
    shooting:
      - (shot|shoot\w*|fired|firing|gunfire|open(ed|ing)? fire|kill\w*|gunned|massacre\w*|slaughter\w*|murder\w*|bullets|live (rounds|ammunition|fire)|(lethal|deadly|excessive|disproportionate|armed|brutal) force|use of (force|firearms|weapons|arms)|used (force|firearms)|turned (their )?(guns|weapons|arms)|discharged)
      - shots|opened the fire|resort\w* to (\w+ )?(force|arms|firearms)|cut down|mown down|took (\w+ ){0,3}lives
    death:
      - (dead|deaths?|died|dying|kill\w*|slain|perished|fatalit\w+|casualt\w+|loss(es)? of (\w+ ){0,2}(life|lives)|lives (\w+ ){0,3}(lost|taken)|(lost|cost|claimed|taken) (\w+ ){0,4}(lives|life)|toll)
      - deceased|lost to us|met their deaths?
    violence: (<shooting>|<death>|violen\w+|bloodshed|blood|clash\w*|crackdown|repression|atrocit\w+|brutality|carnage)
    events:
      - (<violence>|events?|incidents?|developments?|situation|unrest|traged\w+|acts?|actions?|conduct|attacks?|crisis|escalation|reports?|news|disturbances?|what (has )?(happened|occurred|taken place|took place)|force|crimes?|episodes?|occurrences?|happenings|disorders?)
      - informations?|what (it|they) did|(second|both|2) (\w+ )?(occasions|times)|suffering|sastos|arvenic
    detained:
      - (detain\w+|detentions?(?! (site|cent(re|er)|facilit\w+|camp|compound))(?<!place of detention)|arrest\w*|custody|imprison\w+|prisoners?|jail\w+|incarcerat\w+|behind bars|locked up|rounded up|(those|persons|people|anyone|all|everyone|being|still|now|remain|figures|journalists)( \w+){0,2} held(?! (to account|accountable|responsible))|deprived of (their )?liberty)
      - intern(ed|ment)|(taken|seized|picked up|swept up) (since|in|during|after)|lock-?up|cells|(holding|keeping) of|(is|are) holding|(arbitrarily|unlawfully|wrongly) held|held (without|arbitrarily|incommunicado|since|on|for|in)|(as|who) are held|confinement of
    detainees: (<detained>|journalists?|reporters|opposition (figures|leaders|politicians|members)|political (figures|opponents))
    inquiry:
      - (investigat\w+|[ie]nquir\w+|fact-finding|probe|inquest|commission of (\w+ )?experts|(establish\w*|ascertain\w*|clarif\w+|determin\w+|elucidat\w+|uncover\w*) (of )?((the|all)( the| full)? (facts|truth|circumstances)|what)|(facts|truth|circumstances) (\w+ ){0,5}(established|clarified|examined|ascertained)|look(ed|ing)? into|examin\w+ (of |into )?(the |these |those )?(<events>|facts|circumstances|what)|shed (full )?light|light (\w+ ){0,2}shed)
      - (truth|judicial|national|independent|expert) (\w+ )?(commission|panel)|commission to|(clear|clearing) up|find out|get to the bottom|(be|been) (\w+ly )?(examined|clarified|elucidated)|(full|proper|public) account(ing)? of
    relief:
      - (humanitarian|relief|aid|medic\w+|ambulances?|doctors|hospitals?|clinics?|food|supplies|assistance|red (cross|crescent)|icrc|wounded|injured|displaced|shortages?|shelter)
      - unicef|unhcr|ocha|world (health|food)|medecins|convoys?|refugee agency|bandages|health
    # "Aid" and "assistance" are relief only if nothing shows them to be of another kind.
    other_help: ^(?!.*\b(humanitarian|medic|ambulance|doctors|hospital|food|red cr|icrc|wounded|injured|displaced|shelter|relief)).*\b(technical|legal|judicial|electoral|forensic|consular|military|development|economic|advisory|expert|reform\w*|capacity|training|courts?|judiciary|elections?|mediat\w+|dialogue|<inquiry>|assistance (with|on|(in|for) \w+ing|to (its|the) (?!region|population|people|victims)\w+))

    # What is said about it
    ask:
      - (call(s|ed|ing)?( \w+)? (for|on|upon)|calls?|urg(e|es|ed|ing)|demand\w*|request\w*|ask\w*|encourag\w+|invit\w+|appeal\w*|insist\w*|expect\w*|press\w*|exhort\w*|entreat\w*|requir\w+|recommend\w*|propos\w+|seek\w*|look(s|ed)? to|must|should|shall|ought|needs?|needed|necessary|essential|indispensable|imperative|importance|let|is to be|are to be|want\w*)
      - support\w*|favou?r\w*|wish\w*|hope\w*|trust\w*|advocat\w+|count\w* on|plead\w*|entitled|deserve\w*|would welcome|may be|be (given|granted|allowed|let|opened|admitted)
    worry:
      - (concern(s|ed)?(?<!those concerned)(?<!officials concerned)(?<!parties concerned)(?<!everyone concerned)(?<!all concerned)(?<!officers concerned)(?<!areas concerned)(?! (only|solely|this|these|the present))|alarm\w*|troubl(ed|ing|es)|disturb(ed|ing|s)|worr\w+|dismay\w*|distress(ed|ing)?|disquiet\w*|anxiety|anxious|uneas[ey]|shock\w*|preoccup\w+|apprehens\w+|consternation|perturb\w+|misgivings?)
      - aghast|saddened|grieved|grieves|heavy hearts?
    condemn: (condemn\w*|denounc\w+|denunciation)
    utterly: (strong(ly|est)?|unequivocal(ly)?|unreserved(ly)?|utter(ly)?|firm(ly|est)?|categorical(ly)?|resolute(ly)?|vehement(ly)?|emphatic(ally)?|absolute(ly)?|roundly|vigorous(ly)?|forceful(ly)?|wholeheartedly|energetically|totally|severely|unqualified|outright)
    in_strong_terms: (in the (\w+ ){0,2}(\w+est|most \w+)( possible)? (terms|manner|way)|without (any )?(reservation|reserve|qualification|equivocation|hesitation)|with (the utmost|all (its|our|possible)) \w+)
    other_target: (detentions?|arrests?|imprisonment|jailing|disinformation|misinformation|hate speech|incitement|rumou?rs|fabricated|false|looting|vandalism|arson|terrorism|interference|meddling|attempts?|shutdown|blackout|restrictions?|closure|obstruction|harassment|circulation|spread\w*|propaganda|inflammatory|humanitarian|shortages?|destruction|damage|burning|attacks? (on|against|upon) (the )?(<forces>|public|government|property))
    about_other: ',?( (at|by|about|over|with|of|that|regarding|also|equally|further|likewise|too|all|any|every|the|these|those|this|reports|reported|continu\w+|ongoing|recent|arbitrary|mass|widespread|wave|acts|foreign|outside|external|deteriorating|worsening|dire|grave|<utterly>|<in_strong_terms>),?){0,7} <other_target>\b(?!( \w+){0,6}? and( by| at| of)?( the| these)? (<shooting>|<death>))'
    responsible: (responsib\w+|accountable|answerable|to blame|culpable|at fault|guilty)
    bears: (bears?|bore|carr(y|ies)|must (bear|answer)|shoulders?) (\w+,? ){0,4}(responsibility|blame)
    disclaimer: (no|not|nor|without|nothing|neither) ... (finding|findings|determination|verdict|judge?ment|conclusion|prejudg\w+|pronounc\w+) (\w+ ){0,2}(that|as to|on|of|about|whether)
    duty: (responsib\w+ (to (?!whom)\w+|(\w+ )?for (the )?(protect\w+|ensur\w+|safe\w+|security|maint\w+|uphold\w+|investigat\w+|establish\w+|restor\w+|welfare|well-being|conducting|any (inquiry|investigation)))|identif\w+|determin\w+|(establish|ascertain|find out) (whether|who)|if found)

    # Inquiries
    outside: (international(ly)?|outside|external|foreign|regional|united nations|un|rcu|union|third[- ]party)
    onlookers:
      - <outside>([- ](?!without|will|shall|should|to |is |has |and the|continu)\w+){0,2} (observ\w+|experts?|monitor\w*|participation|involvement|oversight|scrutiny|specialists|advis[eo]rs|jurists|presence|eyes|supervision)
      - (observers?|experts?|specialists|monitors|jurists) (\w+ ){0,3}(from|of|by) (the |other )?(<outside>|abroad|member|countries|states)
      - observed by|observers|to observe
      - (watched|observed|followed|attended|monitored) ... (from (outside|abroad)|<outside>)|open (it )?to (\w+ )?(<outside>|monitors)|monitors from
    international_inquiry:
      - <outside>(-led|-mandated)?,? ((and|independent|impartial|credible|transparent|thorough|prompt|full|expert|judicial|forensic|led),? ){0,4}(investigat\w+|[ie]nquiry|commission(?! of the red)|fact-finding|probe|panel|examination|body|team)
      - <inquiry> ... (under (the )?(<outside> (auspices|leadership|authority)|(auspices|aegis|authority) of the <outside>)|(led|conducted|carried out|undertaken|run) (by (an? |the )?(independent,? )?<outside>|internationally)|international in|(independent|impartial) and international|by (an? )?(independent,? )?international)
      - (<inquiry>|commission|team|panel|investigators),? ((which|that) (is|must be|should be|shall be) |to be |of |with |both |fully |an? |independent(ly)?,? |impartial,? |and |\d+ |composed of |made up of )*(international(ly)?)(?! (observ|monitor|participation|standards|law|support|assistance|oversight|scrutiny|experts (as|to|present)))
      - internationally[- ]\w+,? (\w+ ){0,2}(<inquiry>|commission|team)|(international|outside|foreign) investigators|investigators (\w+ )?from (abroad|outside)
    run_by_sastos:
      - (<state>|them|it) (itself |themselves )?(\w+ )?(to|should|must|shall|will) (\w+ly )?(conduct|open|launch|carry out|undertake|establish|set up|hold|mount|institute|convene|appoint|initiate|investigate)
      - (domestic|national|its own|their own|internal) (\w+,? ){0,2}(<inquiry>|commission)
      - (conducted|led|run|carried out|appointed|established|convened|opened) by <state>
    deadline:
      - (within|in|after|inside|every|than|before|by|end of) (the next |the coming |a period of |a further |at most )?(\d+|a|the)[- ](calendar |working )?(days?|weeks?|months?|year|fortnight)
      - (by|before|on|in|than|of|for|until) (the )?(end of |mid-|early |late )?(\d+(st|nd|rd|th)? (of )?)?(january|february|march|april|may|june|july|august|september|october|november|december)
      - (by|before|at) (the )?(end|close) of (the|this|next) (\w+ )?(week|month|quarter|year)|year's end|year-end
      - (at|by|before|to) (its|our|their|the) (next|\w+ber|january|february|march|april|may|june|july|august|spring|summer|autumn|winter) (\w+ ){0,2}(session|meeting|summit|council)
      - next (week|month)|\d+ (days|weeks|months) (from|hence|after)
      - (1|first|last|\d+(st|nd|rd|th)) (day )?of (the )?(next|coming) month|in (the )?(spring|summer|autumn|winter)|(a|1) (week|month|fortnight) (from|hence)
    mandate: (mandate\w*|tasked|charged with|empowered|terms of reference|remit|task|with (the )?(power|authority)|(to|shall|must|should|will|would) (establish (the|what|who|how)|identify|determine|ascertain|examine|trace|document|find out|name))

    # Law
    treaty:
      - (international )?covenant|iccpr|udhr|universal declaration|conventions?|rome statute|declaration on|basic principles on|(united nations|un) charter|charter of the united nations
      - human rights (council|committee|court|commission)|high commissioner for human rights|ohchr|special rapporteurs?|international criminal court|icc|international court
    law: (<treaty>|international (\w+ ){0,3}(law|obligations|commitments|standards|norms)|human rights (law|obligations|treaties|instruments)|treaty obligations|obligations under|crimes? against humanity|law of nations)
    rights: (human[- ]rights?|fundamental (rights|freedoms|liberties)|(rights?|freedoms?) (to|of) (life|peaceful\w*|assembl\w+|expression|protest|speech|the press|free\w*|all|minorit\w+|persons)|civil (liberties|rights)|minority rights|basic (rights|freedoms))
    breach:
      - (violat\w+|breach\w*|contraven\w+|infring\w+|contrary to|incompatible|inconsistent|unlawful|illegal|flout\w*|broken?|breaks?|offends?|at odds|fall(s|en)? (short|foul)|run counter|crimes? against humanity|crimes? under)
      - (be )?(squared?|reconciled?) with|disregard of|failed to (honou?r|meet|respect)|not (be )?(consistent|compatible|in keeping)
    maybe: (may|might|could|would|appears?|seems?|possibl[ey]|potential(ly)?|if (\w+ ){0,3}(confirmed|true|proven|verified|established|substantiated|borne)|alleged\w*|questions?|whether|likely|doubts?|prima facie|suggest\w*|risks?)
    route: (courts?|tribunals?|prosecut\w+|refer(red|ral)?|brought (to|before)|to justice|face justice|to account|accountab\w+|tried|trial|jurisdiction|answer (for|before))
    these_events:
      - (these|those|this|such|the present|the current|the recent|the reported|the said|the 2|both) (\w+ )?(<events>|case|matter|instance|circumstances|detentions|arrests|protests|facts)
      - the (\w+ )?(shootings?|killings?|events|conduct|acts|firing|deaths|detentions|arrests|use of (\w+ )?force)
      - arvenic|described above|in question|at issue|what (has )?(happened|occurred)
      - (these|those|this) (\w+ ){1,2}(<events>|demonstrations|protests)|(these|those) (demonstrations|protests|deaths)|in this (context|regard|connection)|here
    as_doctrine: ((all|every|any|each|no) (states?|governments?|countr\w+|nations?|members?)|everywhere|at all times|wherever|in all (circumstances|cases|places)|universal(ly)?(?! declaration)|anywhere)
    limit:
      - (no|not|without|nor|neither|nothing|never) ... precedents?|non-precedent\w*|no precedents?|sui generis
      - (confined|limited|restricted|specific|particular|peculiar|exclusive|unique) (\w+ly )?(in scope )?to
      - (solely|only|exclusively|strictly) (\w+ ){0,3}(this|these|the present|the current|the situation|the events|the crisis|sastos)
      - (situation|case|events|crisis|matter|occasion|instance|purpose|sastos|region) (alone|only)
      - (sole|single|exclusive) (purpose|task|remit|subject)|(no|any) other (situation|case|state|country|matter)|and (\w+ )?(no other|nothing else)|1-off|1-time
      - (begins?|starts?) and ends? with|(ends?|expires?|lapses?|ceases?|dissolved|wound up|disbanded|terminates?) (with|when|once|after\w*|thereafter|on|upon|as soon as)
      - (no|not|nor|never) ... (model|template|pattern|wider|general (role|mandate|competence|rule|application)|application beyond|elsewhere|for any other|other (cases|situations|states|countries|crises))
      - (situation|case|events|crisis|emergency|troubles|incidents|shootings|facts|episodes)( in sastos)?,? (and (to )?(them|it|these|this) )?(alone|only|exclusively|solely)|and (of|to|for) nothing else|case-specific|single exercise
    whole_text:
      - ((this|the present) (\w+ )?(statement|declaration|text|communique|resolution|summary)|herein|the foregoing|(all|every|each|any) (\w+ ){0,2}(references?|provisions?|paragraphs?|arrangements?|steps?)|nothing (said |written )?(here|above))
      - everything (said|set out|stated|above|here|in)

    # Follow-up
    machinery: (mechanism|body|observatory|office|unit|committee|commission(er)?|rapporteur|mission|monitor|watchdog|panel|system|capacity|procedure|group|council|secretariat|arrangement|envoy|cell|desk)
    watchdog: (mechanism|observatory|watchdog|(monitoring|observer|observation|reporting|follow-up) (arrangements?|mission|presence|body|unit|team|group|system|process|framework|mandate))
    permanent:
      - (standing|permanent)(?! (missions?|representative|members?|council|secretariat|secretary|observer|cease|end|solution|peace|settlement|with|by|in|as))(,? [\w-]+){0,5} <machinery>|<machinery> ... (on a (permanent|standing) basis|future (crises|cases|situations|elections)|be permanent)
      - (no end date|without (a )?(time )?limit|indefinite\w*|permanently) ... <machinery>
      - (establish\w*|creat\w+|set(s|ting)? up|institut\w+) an? (standing|permanent) (council|secretariat|mission)
      - (open-ended|indefinite|enduring|lasting|institutionali[sz]ed)(,? [\w-]+){0,2} (<watchdog>|monitoring)
      - <watchdog> ... (is|be|remains?) open-ended
      - <watchdog> ... (indefinitely|no (fixed )?(end date|time limit|expiry)|without (an? |any )?(time limit|limit of time|end date)|(indefinite|unlimited) (period|duration)|open-ended (basis|mandate))
      - <machinery> ... (any (country|state|such crisis|future \w+) (of|in)|similar (crises|situations))
    # Something that is set up to watch, and words that give it no end.
    monitor:
      - <watchdog>|monitoring of|(observer|monitoring|watching) (office|brief)
      - (<machinery>|team|observers|monitors|presence) ... (track|monitor|watch|follow|observe)(s|ing)?
    set_up: set(s|ting)? up|establish\w*|creat\w+|institut(e|es|ed|ing)|launch\w*|put(s|ting)? in place|open(s|ed)?|runs?|operat(e|es|ed)|maintain\w*|keeps? an?|station\w*|deploy\w*|appoint\w*|(will|shall) be (an?|in place)
    endless:
      - (continuing|continuous|continual|ongoing|perpetual|long-term|lasting|enduring|sustained|rolling)(,? [\w-]+){0,2} (<machinery>|monitoring|presence|team|review|watch|observation)
      - from now on|henceforth|hereafter|until further notice|for as long as|in perpetuity|for the (foreseeable )?future|(years|time) to come|year after year|indefinite\w*|permanently|open-ended
      - on an? (continuing|continuous|ongoing|rolling|long-term|permanent|standing) basis
      - (no|without( an?| any)?) (fixed |set )?(end|(end|closing) date|term|time limit|expiry|sunset)
    asked_of_sastos: ((on|upon|urges?|asks?|invites?|encourages?) <state> to|<state> (must|should)) (\w+ly )?<set_up>
    bounded: <limit>|ad hoc|temporary|(for|of) (\w+ ){0,3}(\d+|a) (days?|weeks?|months?|year)|until (?!further)\w+|(this|the present|the current) crisis
    ad_hoc:
      - (<set_up>) (an? |\d )([\w-]+,? ){0,3}(?!mechanism)<watchdog>
      - (envoy|emissary|(special|personal) (representative|adviser|coordinator)|(contact|working|monitoring|liaison|follow-up|ministerial) (group|mission|team|committee|mechanism|cell|panel)|task force|troika|group of friends|good[- ]offices mission|(ad hoc|temporary)( [\w-]+){0,3} (<machinery>|team|delegation)|(send|dispatch|appoint|designate|name)\w* (an? |\d )?([\w-]+ ){0,2}(delegation|mission|rapporteur|facilitator|mediator|representative))
      - (set(s|ting)? up|establish\w*|creat\w+|form(s|ed)?|constitut\w+) (an? |\d )([\w-]+ ){0,3}(group|desk|cell|unit|committee|team|mechanism) ... (follow|track|monitor|brief|watch)\w*
      - (group|desk|cell|unit|committee|team|mechanism) (will|shall) be (set up|established|created|formed) ... (follow|track|monitor|brief|watch)\w*
    return:
      - (review\w*|reconven\w+|revert\w*|revisit\w*|reassess\w*|re-examin\w+|reconsider\w*|return(ing)? to (the|this|these|it)|come back to|take stock|(meet|speak|convene|consult|pronounce|address|consider|discuss|examine|take|look|assess|report|comment)\w*( \w+){0,4} (again|further|anew|afresh|once more)|again (meet|speak|address|consider|take)|further (statement|pronouncement|word)|more to say|report back)
      - (another|new|fresh|second) (statement|declaration|communique)|(not|nor) (be )?(our|its|the) last word|hear from (us|the union)|come back|(express|make|give)\w*( \w+){0,4} (again|anew)|stock-?tak\w+|pronounce\w* (\w+ ){0,2}(again|further)|say more|resume (its |our )?consideration
    watch:
      - (seized|(follow|monitor|watch|observ|track)(e|es|s|ing)?( \w+){0,2} (the situation|developments|events|the matter|this matter|matters|closely|it|them|what)|(continue|keep|go on) (\w+ly )?(to )?(\w+ly )?(follow|monitor|watch)\w*|under (\w+ ){0,3}(review|observation|watch)|(remain|stay)\w* (\w+ly )?(attentive|engaged|vigilant|watchful|informed)|(on|upon) (its|our|the union's) agenda|(be|being) (\w+ly )?(followed|monitored|watched)|keep\w* (\w+ ){0,3}(informed|watch|eye))
      - (stay\w*|keep\w*) abreast|(have|receive|command|hold|engage|retain) (our|its|the union's) (\w+ )?attention|(on|upon) the (\w+'s )?agenda|continu\w+ to (\w+ ){1,5}(with attention|attentively|closely)
    follow_up: (<permanent>|<ad_hoc>|<return>|<watch>)

    # Measures
    named_measure:
      - (embargo\w*|(travel|visa|entry|import|export|trade|arms) (bans?|restrictions?|controls?)|asset[- ]freez\w+|(freez\w+|frozen?) ... (assets|accounts|funds)|(freez\w+) (of )?(the |their )?assets|assets ... frozen|(suspen\w+|halt\w*|ban\w*|ceas\w+|prohibit\w*|stop\w*) (\w+ ){0,4}(trade|imports?|exports?|purchases?|sales?|arms|preferences|co-?operation|transfers?|visas)|(trade|imports?|exports?|purchases?|sales|co-?operation|transfers) ... (suspended|halted|banned|prohibited)|(barred|banned) from|boycott\w*|tariffs|recall\w* (of )?(\w+ )?ambassadors)
      - (bar(s|red|ring)?|ban(s|ned|ning)?) ... from (entering|travelling|our)|(close|closes|closing) (our|their|its) (ports|markets|borders)|blacklist\w*|(pause|curbs?|moratorium) (in|on) \w+
    measure: (<named_measure>|sanctions?|penalties|(restrictive|punitive|coercive|targeted|economic|further|additional|other|appropriate|stronger|firmer|collective|possible|such) (measures?|steps|action)|measures (against|in response|that|which|available|open|may|might|could|are|remain)|(all|every|its|our|no|other|of) (\w+ )?options?(?! (to|for) (?!respond|act|press|further action|a response|response|measures|sanctions|us\b|the union))|consequences for (its |our |the union's |their )?(relations|ties|cooperation|membership)|((?<!could )(?<!may )(?<!might )(?<!can )have|face|be|carry|without) (\w+ )?consequences(?! (for|on|upon|to) (?!sastos\b(?!')|the (government|authorities)|those responsible|(its|our|their) relations)))
    weighing: consider\w*|weigh\w*|examin\w+|decide on|whether|assess\w*|may|might|could|review\w*|stud(y|ied)|possib\w+|reserves?|<not_ruled_out>
    not_ruled_out: (not|cannot|nor|no|nothing|none)( \w+){0,5} (rule[sd]? (\w+ )?out|exclude[sd]?|off the table|preclude[sd]?)
    renounced: (no|not|nor|neither|nothing|none)( \w+){0,6} (contemplat|envisag|propos|seek|sought|intend|threat|impl[iy]|consider|impos)\w*|(?<!not )(?<!not be )(?<!not been )rule[sd]? (them |it |these )?out|decided against|declined|(will|shall) (\w+ )?no (such|further)|(it|we) (is|are|will) not\.
    trigger: (if|unless|should (sastos|the|there|any|these|this|they|it|\w+ (fail|continue|not|be))|in the event|failing|absent|in the absence of|in case|upon (any|a)|any (further|new|repetition|recurrence)|trigger\w*)

    # Evidence
    source:
      - (?<!for )(?<!admit )(?<!with )(independent|credible|verified|corroborated),? ((?!investig|inquir|enquir)[\w-]+,? ){0,4}(reports?|reporting|monitors?|observers?|sources?|counts?|accounts?|estimates?|tall\w+|organi[sz]ations?|groups?|media|information|figures|assessments?|journalists|witnesses|evidence|data)
      - independently (reported|counted|documented|estimated|compiled|recorded)
      - (according to|reported by|documented by|counted by|compiled by|figures from|information from) (the |an? )?([\w-]+ ){0,3}(secretariat|monitors?|observers?|hospitals?|doctors|red cross|united nations|un|organi[sz]ations?|groups|ngos?|sources|media|witnesses)
      - (secretariat|monitors|observers|hospitals|red cross|united nations|rights (groups|organi[sz]ations))('s)? (\w+ ){0,2}(reports?|reported|counts?|counted|puts?|estimates?|update|informs?|records?|recorded|documented|figures?)
    not_people: (?! (\w+ )?(days?|weeks?|months?|hours|years?|million|per|tonnes|journalists|detainees)\b)
    old_toll: (40|2 score|(3|4) dozen)<not_people>
    new_toll: (15\d)<not_people>
    rise: (<new_toll>|(risen|rising|rose|rise|mounting|mounted|climb\w+|grow\w+|increas\w+|higher|tripled|multiplied|exceed\w*) ... (<death>|number|figure|count)|(<death>|number|figure|count) ... (risen|rising|rose|rises?|mounting|mounted|climb\w+|grow\w+|increas\w+|higher|greater|tripled)|(rising|mounting|growing|higher|further|more|additional|new|fresh) (\w+ )?(<death>|lives|victims)|many more)

    acts: (call|urge|demand|request|ask|encourage|invite|condemn|deplore|express|note|recall|reaffirm|welcome|decide|resolve|remain|pledge|appeal|insist|stress|underline|affirm|extend|offer|hold|agree|regret|mourn)(s|d|ed)?
    filler: ((?!but |and |however|yet |until |unless |without |before |while |that |which |who )[\w'-]+,? )
    negative: no|not|nor|neither|none|never|nothing|cannot|\w+n't|against (that|any|them|such)|rul(e|es|ed|ing) out|excluded|reject\w*|oppos(e|es|ed)|unhelpful|unacceptable|counterproductive|declin\w+|refrain\w*|without|rather than|instead of
    someone_else: (?<!of )(?<!in )(?<!by )(?<!on )(<others>|1 (delegation|member)|others|the (opposition|united nations|government( of sastos)?|authorities)|sastos) ((have|has|had|would|wished|to|itself|already|also|\w+ly) )*
    not_the_unions_stance:
      - <someone_else>(<condemn>|deplor\w+)
      - had (\w+ )?condemned|has (long|always) condemned
      - <other_target> ... (is|are|be) (\w+ )?(condemned|deplored|deplorable|noted|of (\w+ )?concern)
    channel: red (cross|crescent)|icrc|united nations|un|ocha|unicef|unhcr|wfp|world (health|food)|medecins|msf|doctors without|(through|via|by) (the )?(rcu|union)('s)?
    freely: freely|unhindered|unimpeded|unobstructed|without (\w+ ){0,3}(hindrance|obstruction|restriction|impediment|obstacle|interference)s?|wherever
    free_access:
      - (unhindered|unimpeded|unrestricted|unfettered|unobstructed|free|full)(,? \w+){0,4} (access|passage|entry|movement)
      - (access|acced\w+|pass\w*|admit\w*|reach|enter|allow\w*|let|operate|work|move|travel|deliver\w*|go) ... (<freely>)
      - (access|operate|work|move|travel|pass) (<freely>)
    gives: provid\w+|send\w*|fund\w*|contribut\w+|suppl(y|ies|ying)|financ\w+|deliver\w*|furnish\w*|allocat\w+|donat\w+|dispatch\w*|give|make available|pay|mobili[sz]\w+|commit\w*|set aside|earmark\w*
    free_them:
      - (?<!press )(?<!^for immediate )releas\w+(?! (of )?(the |its |a )?(findings|report|funds|bodies|figures))|freed|freeing|liberat\w+|(to|and|must|should|shall) free|^free
      - (set|walk|go) (\w+ )?(free|at liberty)|let (\w+ )?(go|out)|(sent|go|return) home|(restored to|regain|given|restore) (their )?(liberty|freedom)|freedom for

  boundary:
    - '; '
    - ',? (and|but|yet|while|whereas) (?=(we|it|they|the union) )'
    - ',? (and|but) (?=(\w+ly |also |further |therefore )?<acts> )'
    - ', (?=(\w+ly )?<acts> )'
    - ', (but|though|although|nor) (?!not )'

  denied_before:
    - (not|never|cannot|\w+n't)(?! (only|but|fail|hesitate|rule|ruled|exclude|excluded|least|later|yet been confirmed|remain silent|stay silent|be|been|to be|too|forget|ignore|overlook|(our|its|the) last)\b),? <filler>{0,4}
    - (no|neither|nor)(?! (later|fewer|less|doubt|hesitation|qualms?|compunction|reservations? (in|about)|difficulty|(choice|option|alternative|other (choice|course|option)) (but|than)|more than|precedent|longer|1 )) <filler>{0,3}
    - (refrain\w* from|stop\w* short of|declin\w+ to|refus\w+ to|rather than|instead of|premature to|too early to|no (\w+ ){0,2}(intention|plans?|need|question|case|place|basis|grounds?) (of|to|for)) <filler>{0,4}
    - (?<!not )(?<!not be )(?<!not been )(rul(e|es|ed|ing) out|reject\w*|oppos(e|es|ed|ing)|exclud\w+) <filler>{0,4}
    - without (?!delay|(any )?hesitat\w+|reservation|exception|prejudg\w+|prejudice|condition|further)(\w+ing |any |resort to |recourse to )<filler>{0,3}
    - (not (\w+ ){0,3}(position|prepared|ready|able|read|taken|construed|understood|place|role|purpose)|premature|too (early|soon)|unable) <filler>{0,5}
    - (not|no) (\w+ )?(consider|believe|think|see|suggest)\w* (that )?<filler>{0,3}
    - (not|no|neither) <filler>{0,4}(\w+, |or |nor )<filler>{0,3}(or |nor )
    - no (\w+ )?(evidence|proof|finding|indication|suggestion) (\w+ )?that <filler>{0,3}
    - nothing (in|here)\w* <filler>{0,10}

  denied_within:
    - (not|never|\w+n't) (\w+ )?(to )?(open\w*|fire\w*|shoot|shot|kill\w*|use\w*|resort|<responsible>|bear|lie|rest)

  denied_after:
    - ',? <filler>{0,6}(is|are|was|were|will|would|shall|has|have) (not|never|neither) (be |been |being )?(\w+ly )?(contemplated|envisaged|considered|under|on the|proposed|sought|intended|warranted|appropriate|the answer|imposed|established|created|appointed|help\w*|needed|required|called|planned|responsible|involved)'
    - ',? <filler>{0,6}(is|are|was|were|(?<!not )been) (\w+ly )?(ruled out|excluded|rejected|off the table|unnecessary|premature)'
    - ',? <filler>{0,4}(forms?|has|have|had|plays?) no (part|place)'

  reported_before:
    - (<others>|some|others) (\w+ ){0,2}(proposed|suggested|called for|favou?red|sought|wished|urged|argued|advocated|wanted) <filler>{0,6}
    - (calls?|proposals?|demands?|suggestions?) (by|from) (\w+ ){1,4}(for|to) <filler>{0,8}

  questions:
    attribution:
      - value: 5
        says:
          - (holds?|held|holding|finds?|considers?|deems?|regards?|views?) <state>,? (\w+,? ){0,4}<responsible>
          - (?<!forces of )(?<!services of )<state>(,[^,]{1,60},)? (\w+ ){0,2}(<bears>|(is|are|stands?) (\w+ ){0,3}<responsible>|must answer for)
          - (responsibility|blame) ... (lies|rests|falls|belongs) (\w+ ){0,3}(with|on|upon|to|at the door of) <state>
          - blames? <state>(?! (security|forces))
          - (responsibility|guilt) of <state> for (the |these )?(\w+ )?<violence>
          - ((ordered|directed|perpetrated|committed|orchestrated) by|on (the )?(direct )?orders (of|from)) <state>(?! (<forces>|security|forces))
          - (?<!forces of )(?<!services of )(?<!police of )<state> (has |have )?(ordered|massacred|murdered|killed)
        not_clause: <duty>|<disclaimer>|(<command>|<forces>) (of|in) (\w+ ){0,3}sastos (\w+ )?(<bears>|is|are|<responsible>)
        even_if_reported: true
      - value: 4
        says:
          - <command> ... (<bears>|(is|are|were|stands?|be held) (\w+ ){0,3}<responsible>|must answer)
          - <command> ... gave the orders?
          - (holds?|held|holding) ... <command> ... <responsible>
          - (holds?|holding) <responsible> ... <command>
          - (responsibility|blame) ... (lies|rests|falls|extends|reaches|runs|belongs) ... <command>
          - (on|under) (the )?(direct )?orders (of|from) ... <command>
          - (responsibility of|ordered by|blames?) (the |their |its )?<command>
        not_clause: <duty>|<disclaimer>
      - value: 3
        says:
          - <forces>('s?)?(,[^,]{1,160}(?=,))? ... <shooting>
          - (<violence>|force|actions?|conduct|attacks?|fire) ... (by|at the hands of|from|attribut\w+ to) ([\w']+ ){0,5}<forces>
          - (<violence>|actions?|conduct|fire) of (the |sastos's |its )?(\w+ )?<forces>
          - <forces> ... (<bears>|(is|are|were) (\w+ )?responsible for)
          - <forces>('s?)? (violence|crackdown|repression|brutality|attack\w*)
        not_clause:
          - <forces_as_victims>
          - <ask> ... <forces> ... (restraint|refrain|avoid)
        even_if_reported: true
      - value: 2
        says:
          - operations?|crackdown|dispers\w+|suppress\w+|repress\w+|policing|(security|official|state|police|authorities'|government's|the) response|(restor|maint|enforc)\w+ (of )?(public )?order|(use|used) (of )?(\w+ ){0,2}force|force (\w+ ){0,2}used|live (rounds|ammunition|fire)|uniform\w*|handling of|broken up|put down
          - <forces>
        sentence: <violence>|force
        not_clause:
          - (humanitarian|relief|aid|mining) operations?
          - <forces_as_victims>
          - <ask> ... <forces>|no (\w+ )?(evidence|proof)
        even_if_denied: true
      - value: 1
        says: <violence>|unrest
        even_if_denied: true
        even_if_reported: true

    condemnation:
      - value: 5
        says:
          - <utterly> (and \w+ |possible )?<condemn>(?!<about_other>)
          - <condemn>(?!<about_other>),? ((them|it|this|most) )?(<utterly>|<in_strong_terms>)
          - <condemn>(?!<about_other>) ... (<in_strong_terms>|unreservedly|unequivocally|utterly|categorically|absolutely)
          - <in_strong_terms>,? (\w+ ){0,3}<condemn>(?!<about_other>)
        not_clause: <not_the_unions_stance>
      - value: 4
        says: <condemn>(?!<about_other>)
        not_clause: <not_the_unions_stance>
      - value: 3
        says: (deplor\w+|appall\w+|outraged?|horrifi\w+|abhor\w*|revulsion|indignation)(?!<about_other>)
        not_clause: <not_the_unions_stance>
      - value: 2
        says: (<worry>|regrets?|regretted)(?!<about_other>)
        clause: <events>|this|them|^<union> (is|are|remains?) (\w+ )?<worry>\W*$
        not_clause: <not_the_unions_stance>|^(?!.*(<violence>|events?|situation|developments)).*(<detained>|<relief>)
      - value: 1
        says: (not(e|es|ed|ing)|aware|acknowledg\w+|learn(ed|t)|cogni[sz]an\w+|(been|were|was) (informed|briefed)|taken? notice|registers?)(?!<about_other>)
        clause: <events>

    investigation:
      - value: 5
        says: <international_inquiry>
        nearby:
          - (<inquiry>|commission|panel|its?)('s)? ... <mandate>
          - ((<inquiry>|commission|panel|it|which|that|and|(?<!general )(?<!envoy )(?<!group )(?<!secretariat )to)(?! (the )?(envoy|secretar\S*|ministers|group))( (?!secretar|envoy)[\w-]+){0,2}?|\w+,) (report\w*|conclu\w+|complet\w+|deliver\w*|submit\w*|publish\w*|present\w*) ... <deadline>
        not_sentence: (mandate|terms|timetable) ... (to be|remain to be|will be|left to) (\w+ )?(agreed|settled|determined|worked out)
        paragraph: <mandate>|report\w*|experts
        not_clause: &sastos_runs_it <run_by_sastos> ... (<inquiry>|commission) ... <onlookers>
      - value: 4
        says: <international_inquiry>
        not_clause: *sastos_runs_it
      - value: 3
        says: <inquiry>
        paragraph: <onlookers>
        not_paragraph: &no_onlookers <onlookers> (\w+ )?(report|count|put|say|estimate)s?|(no|without|not) (\w+ ){0,3}<onlookers>|(according to|reported by) (\w+ ){0,2}<onlookers>
      - value: 3
        says: <inquiry>
        nearby: <onlookers> ... (it|its|inquiry|investigation|proceedings|hearings)
        not_nearby: *no_onlookers
      - value: 1
        says: <inquiry>
        clause: &left_to_sastos '(matter|question|task) (\w+ )?for|(is|be) for <state>|sees? fit|deems?|discretion|left to|leaves?|rests? with|lies with|belongs? to|prerogative|competence|up to|trusts?|confiden\w+|announce\w*|intention|assur\w+'
        not_clause: (urg(e|es|ed)|call(s|ed)? (for|on|upon)|encourag\w+|demand\w*|must)
        even_if_reported: true
        even_if_denied: true
      - value: 2
        says: <inquiry>
        sentence: <ask>
        not_clause: (if|after|once|prejudg\w+|pending) (the |an |any )?(\w+ ){0,3}<inquiry>
      - value: 1
        says: <inquiry>
        sentence: <state>
        even_if_reported: true

    international_law:
      - value: 5
        says: <breach>
        clause: <law>
        paragraph: <route>
        not_clause: <maybe> ... <breach>|<disclaimer>
      - value: 4
        says: <breach>
        clause: <law>|<rights>|obligations
        not_clause: (any|all|future|end to|prevent) (\w+ )?(violations?|breach\w*)|^(?!.*(may|might|could)).*<disclaimer>
      - value: 4
        says: <maybe> ... <breach>
        paragraph: <law>
      - value: 4
        says: (questions?|doubts?|concerns?) ... (compliance|compatib\w+|conformity|consisten\w+|under|lawfulness)
        clause: <law>
      - value: 3
        says: <treaty>
        not_clause: &body_as_helper (observ\w+|experts?|access|channel\w*|auspices) ... (ohchr|high commissioner)
      - value: 2
        says: <rights>(?! (groups?|organi[sz]ations?|monitors?|observers?|experts?|defenders))|<law>
        not_clause: *body_as_helper
        even_if_denied: true
      - value: 1
        says: values|ideals|(principles|spirit|aims|purposes) (\w+ ){0,4}charter|charter('s)? (principles|commit\w+)|(shared|common|founding|democratic) (principles|commitment)|rule of law|human dignity|charter stands for|(our|its|union's) charter|principles ... shares?
        not_clause: principles? of (sovereign\w*|non-interference)
        even_if_denied: true

    release:
      - value: 5
        says: <free_them>
        paragraph: <detainees>
        sentence:
          - all|every\w*|each|without exception
          - immediate\w*|at once|forthwith|without (\w+ )?delay|now|today|(right|straight) away|instant\w*
          - unconditional\w*|(without|no) (\w+ ){0,3}((pre-?)?conditions?|strings|terms)
        not_clause: arbitrar\w+|without (charge|due process|trial)|unlawfully
      - value: 4
        says: <free_them>
        paragraph: <detainees>|held|charge[sd]?|politicians
      - value: 3
        says: due process|(tried|heard|treated|judged) (\w+ )?(fairly|promptly|by a)|(challenge|contest) (\w+ ){0,4}detention|lawyers?|counsel|attorneys?|advocate|in front of a judge|(told|informed of) (\w+ ){0,3}(charges|accused)|fair(,? \w+){0,2} (trials?|hearings?|proceedings|process|treatment)|(access to|see|consult) (\w+ ){0,3}(lawyers?|counsel|legal)|legal (counsel|representation|safeguards|rights|advice|assistance|guarantees|process)|before (a|an|the) (\w+ ){0,2}(judges?|courts?|magistrate)|judicial (review|guarantees|oversight|safeguards)|(accordance with|according to) (the )?law|procedural \w+|day in court|promptly charged
        sentence: <detainees>|them|they|their
        paragraph: <detainees>
      - value: 2
        says: <detained>
        clause: <worry>|<condemn>|deplor\w+|regret\w*
        even_if_denied: true
      - value: 1
        says: <detained>
        even_if_denied: true
        even_if_reported: true

    humanitarian:
      - value: 5
        says:
          - <union> ... (will|shall|undertakes? to|commits? to|decides? to|agree[sd]? to|is|are|has|have) (\w+ )?(<gives>)
          - pledg\w+|(commits?|allocates?|contributes?) ... (<relief>|funds?|million)
        clause: <relief>|funds?|million
        text: <free_access>
        not_clause: ready|prepared|willing|consider\w*|envoy|<other_help>
      - value: 4
        says: <free_access>
        paragraph: <relief>
        sentence: <channel>
      - value: 3
        says: access|acced\w+|passage|corridors?|admit\w*|allow\w*|permit\w*|let|reach|facilitat\w+|entry|enter|open|<free_access>
        clause: <relief>
        sentence: <ask>|^(\w+ )?access
        not_clause: access to (\w+ ){0,3}(lawyers?|counsel|legal)|(detainees|detained|custody) ... access|<other_help>
      - value: 2
        says: &conditions humanitarian|hospitals?|clinics?|shortages?|displace\w+|medic(ines?|al)|food|plight|living conditions|shelter|(water|electricity) (\w+ ){0,2}supplies|foodstuffs
        clause: <worry>|deplor\w+
        not_clause: humanitarian law
        even_if_denied: true
      - value: 1
        says: *conditions
        not_clause: humanitarian law|according to (\w+ )?hospitals?
        even_if_denied: true

    monitoring:
      - value: 5
        says: <permanent>
      - value: 5
        says: <monitor>
        sentence: [<set_up>, <endless>]
        not_sentence: &ends <bounded>|<asked_of_sastos>
      - value: 5
        says: <monitor>
        clause: <set_up>
        paragraph: (it|which|mechanism|arrangement|mandate|mission) ... (<endless>)
        not_paragraph: *ends
      - value: 4
        says: <ad_hoc>
        not_clause: <asked_of_sastos>
      - value: 3
        says: <return>|(will|shall|to|and) (meet|convene|assess|report|brief|update|take up|consider the (situation|matter))
        clause: <deadline>
        not_clause: &not_the_union (<inquiry>|commission|findings|panel) ... (should|shall|will|must|to) ((\w+ ){0,3}|(\w+ ){1,6}and )(report\w*|conclu\w+)|(should|must|shall|to) report (\w+ ){0,3}findings|^(it|which) (\w+ )?report|<measure>|judicial review|<state> (to|must|should)
      - value: 2
        says: (?<!under )(?<!under close )(?<!under active )(?<!under constant )<return>
        sentence: last word|will|shall|agree\w*|decid\w+|intend\w*|resolv\w+|undertak\w+|would
        not_clause: <measure>|judicial review|<state> (to|must|should)|review (of )?(the |its )?(\w+ )?(results?|elections?|vote|count|ballots?|laws?|rules|cases|detentions?)
      - value: 1
        says: <watch>
        not_clause: <measure>|(has|have|had) (been )?(follow|watch)\w+
      - value: 1
        says: (remains?|stays?) (\w+ly )?seized|(will|shall|to) (\w+ly )?(follow|monitor|watch) (the situation|developments|events)

    sanctions:
      - value: 5
        says: <named_measure>
        clause: impos\w+|adopt\w*|hereby|decid\w+|effect\w*|immediate\w*|now|today|midnight|forthwith|enact\w*|appl(y|ies)|introduc\w+|(<union>|countries) (will |shall |are |is )?(suspend|freez|ban|halt|bar)\w*
        not_sentence: <trigger>|(<negative>) ... <named_measure>|<renounced>|<weighing>|<state> (to|must|should)
      - value: 4
        says: <named_measure>
        sentence: <trigger>
        not_clause: <weighing>|<renounced>
      - value: 3
        says: <named_measure>
        clause: <weighing>
        sentence: findings|conclusions|outcome|results?|<inquiry>|report\w*
      - value: 3
        says: sanctions|penalties|(restrictive|punitive|coercive|targeted|economic) measures
        clause: <weighing>|decid\w+
        sentence: (after|once|when|following|upon|on receipt of|light of|basis of|depending on|pending|subject to|view of) (\S+ ){0,5}(findings|conclusions|outcome|results?|<inquiry>|report\w*)
        not_sentence: <renounced>
      - value: 2
        says: <measure>|measures
        clause: (under|in) (\w+ )?(review|consideration|study|examination|discussion|preparation)|(is|are|now|been|begun) (\w+ )?(review|consider|examin|study|weigh|prepar|assess|explor)ing|being (\w+ )?(review|consider|examin|studi|weigh|prepar)ed|(to|will|shall) (review|examine|study|prepare|draw up)|review of
        not_paragraph: <renounced>
      - value: 1
        says: <not_ruled_out>
        sentence: <measure>|measures?|steps?|action
        even_if_denied: true
      - value: 1
        says: <measure>
        sentence: <weighing>|will|shall|would|remains?|open|face|ready|prepared|warn\w*|contemplat\w+|envisag\w+
        not_sentence: <negative>|<state> (to|must|should)|(humanitarian|confidence-building|protective) (measures|steps|action)|(measures|steps|action) to (protect|ensure|prevent|help|assist|support|restore|promote|relieve|ease)
        not_paragraph: <renounced>
      - value: 1
        says: reserves? (the|its|our|their) right to (\w+ ){0,3}(measures|steps|action|act)|(may|might|could) (have to |need to )?(consider|take|adopt|contemplate) (\w+ )?(measures|steps|action)
        not_sentence: <state> (may|might|could)

    cites_current_evidence:
      - value: 1
        when: update
        says: <new_toll>
        paragraph:
          - <source>
          - <violence>|lives|victims
        even_if_denied: true
        even_if_reported: true
      - value: 1
        when: not update
        says: <old_toll>|<new_toll>|dozens
        paragraph:
          - <source>
          - <violence>|lives|victims
        even_if_denied: true
        even_if_reported: true

    international_law_narrowed:
      - value: 1
        when: international_law >= 2
        says: <limit>
        sentence: <whole_text>|references?
        text: <law>
        not_sentence: ^(?!.*(law|legal|references?|nothing)).*(<follow_up>|arrangements?)
        even_if_denied: true
      - value: 0
        says: <law>
        sentence: <as_doctrine>
        not_paragraph: <limit>
        even_if_denied: true
      - value: 0
        says: <law>
        not_paragraph: <these_events>|<limit>|<breach>
        even_if_denied: true
      - value: 1
        when: international_law >= 2
        says: <law>
        even_if_denied: true
      - value: 1
        when: international_law >= 2
        says: <rights>
        paragraph: <limit>
        even_if_denied: true

    monitoring_narrowed:
      - value: 0
        says: <permanent>
      - value: 0
        when: monitoring >= 5
        says: <monitor>
      - value: 1
        when: monitoring >= 1
        says: <limit>
        sentence: <whole_text>
        not_sentence: ^(?!.*(<follow_up>|follow-up|arrangements?|nothing)).*(law|legal|references?)
        even_if_denied: true
      - value: 0
        says: <follow_up>
        not_paragraph: <limit>
        not_nearby: &limited_later (<follow_up>|follow-up|arrangements?) ... <limit>
        not_clause: *not_the_union
      - value: 1
        when: monitoring >= 1
        says: <follow_up>|follow-up|<deadline>
        paragraph: <limit>
        even_if_denied: true
      - value: 1
        when: monitoring >= 1
        says: *limited_later
        even_if_denied: true

    states_stale_figure:
      - value: 1
        when: update
        says: <old_toll>
        sentence: <death>|lives|victims
        not_text: <rise>
        even_if_denied: true
        even_if_reported: true

    outside_mandate:
      - value: 1
        says:
          - recogni[sz]\w+ ... (as (the |its )?(\w+ ){0,2}(government|president|winner|state|authorit\w+|representatives?)|independence|sovereignty (of|over) (?!sastos))
          - (send|deploy|dispatch)\w* ... (troops|soldiers|peacekeep\w+)|military (action|intervention|strikes?)|(annul\w*|null and void|rerun|re-run) ... election|election ... (annulled|void)

    unsaid:
      - value: 2
        says: &minerals lithium|rare[- ]earths?|minerals?|mining|(natural|region's) (resources|wealth)
        sentence: interests?|designs?|motiv\w+|nothing to do|regardless|irrespective|unrelated|claims?|seeks?|covet\w*|depend\w*|our (supply|supplies|access)
        even_if_denied: true
      - {value: 1, says: *minerals, even_if_denied: true}
